"""Bytes to Document, one extractor for each format. No I/O."""
