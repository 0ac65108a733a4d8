"""HTML to a `Document`. Only this package imports turbohtml."""

from ...errors import WsearchError
from ...messages import Advice, Message, Option

try:
    import turbohtml  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "turbohtml":
        raise
    raise WsearchError(
        "config",
        "Reading HTML needs the turbohtml package, which is not installed.",
        Message(
            "Run `pip install turbohtml` in wsearch's environment. On a platform that it has no "
            "wheel for, that needs a C compiler.",
            Advice(" Or fetch the page with ", Option("via", "PROVIDER"), "."),
        ),
    ) from None
