"""Searching: choosing providers, falling back, merging and filtering."""
