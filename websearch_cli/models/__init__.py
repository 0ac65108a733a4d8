"""The values that pass between layers. Data only."""
