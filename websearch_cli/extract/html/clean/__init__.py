"""Reducing a page to what a reader sees."""
