"""Turning responses into a table, text, JSON or CSV, inside a token limit."""
