"""Tools for models: their definitions, and reading the calls that models write."""
