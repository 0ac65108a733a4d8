"""HTML to a `Document`."""

from ...errors import as_failure

try:
    import turbohtml  # noqa: F401
except ModuleNotFoundError as error:
    raise as_failure(error) from None
