"""Building a Document: its text, blocks, links and anchors."""
