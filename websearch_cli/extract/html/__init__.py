"""HTML to a `Document`. Only this package and the choice of main content import turbohtml."""

from ...errors import WsearchError
from ...messages import Advice, Message, Option

try:
    from .clean.visible import prepare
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

__all__ = ["prepare"]
