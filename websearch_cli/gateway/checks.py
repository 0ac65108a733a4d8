"""Reasons not to send a request at all."""

from urllib.parse import unquote, urlsplit

from ..errors import WsearchError
from ..messages import Advice, Message, Option
from ..providers.base import Provider
from .context import CallContext


def config_error(provider: Provider) -> WsearchError | None:
    """Return why nothing can be sent to the provider as it is set up, or None."""
    name, account = provider.name, provider.account
    if not account.base_url:
        return WsearchError(
            "config",
            f"{name} has no address. {account.why_keyless}",
            f"Set {provider.url_variables[0]}, or run `wsearch config set {name}.base_url URL`.",
        )
    if provider.needs_key and not account.key:
        return WsearchError(
            "auth", f"{name} has no key. {account.why_keyless}", provider.key_hint()
        )
    if account.base_url.startswith("http:") and (account.key or "@" in account.base_url):
        from ..net.address import is_loopback

        if not is_loopback(urlsplit(account.base_url).hostname or ""):
            return WsearchError(
                "config",
                f"{name}.base_url is plain HTTP, and a key is sent only over HTTPS or to loopback.",
                f"Use an https:// address for {name}.base_url.",
            )
    return None


def spending_error(context: CallContext, name: str, cost: float) -> WsearchError | None:
    """Return why the provider cannot be asked now: it is paused, or the budget is spent."""
    if context.breaker and (refusal := context.breaker.refusal(name)):
        return refusal
    try:
        if cost and context.budget.is_set:
            context.ledger.check(name, cost, context.budget)
    except WsearchError as error:
        return error
    return None


def secrets_in_url(context: CallContext, url: str, level: str = "credentials") -> list[str]:
    """Return the kinds of secret that the URL holds, as typed or once decoded."""
    return context.redact(url, level).kinds or context.redact(unquote(url), level).kinds


def require_shareable(context: CallContext, url: str, provider: str) -> None:
    """Refuse to tell a provider a private address or a secret, whatever the user has allowed."""
    from ..net.connect import is_private

    if is_private(url, context.deadline, context.settings.allow_ranges or ()):
        problem = "is not a public address"
    elif "@" in urlsplit(url).netloc or secrets_in_url(context, url):
        problem = "holds a secret"
    else:
        return
    raise WsearchError(
        "blocked",
        f"The URL {problem}, so it is not given to {provider}.",
        Message(Advice("Fetch it without ", Option("via"), ".", otherwise="Try another source.")),
    )
