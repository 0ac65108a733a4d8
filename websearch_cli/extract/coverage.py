"""Whether the main content holds enough of a page's text. Imports no parser."""

_LEAST_OMITTED = 500


def little_kept(kept_chars: int, omitted: int) -> bool:
    """Return True if so much running text was left out that the reader should be told."""
    return omitted >= _LEAST_OMITTED and omitted > kept_chars / 3
