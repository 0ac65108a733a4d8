"""Turning HTML elements into blocks."""
