"""Rendering a page in an installed browser, behind the address guard."""
