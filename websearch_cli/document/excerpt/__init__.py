"""Putting chosen parts of a document together, within a budget."""
