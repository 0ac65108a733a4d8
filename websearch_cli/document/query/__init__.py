"""Ranking a document's passages against a query."""
