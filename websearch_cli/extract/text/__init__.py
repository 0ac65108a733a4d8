"""Extractors for text formats."""
