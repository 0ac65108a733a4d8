"""The error that an HTTP status stands for, with the site's own explanation."""

import re
from http import HTTPStatus
from urllib.parse import urlsplit

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.http import Download, HttpResponse
from ..net.retry import retry_after
from ..providers.parsing import json_or_none, value_at
from ..text import clip, one_line
from .errors import ExplainedRefusalError, MissingPageError, NeedsBrowserError, SignInError

# The most that is parsed. Looking for a site's index files meets many a 404, so less of that.
_LARGEST_BODY, _LARGEST_404 = 1_000_000, 20_000
# A longer text is a page of the site's, and its start explains nothing.
_LONGEST_EXPLANATION = 1500
_QUOTED = 300
_JSON_MESSAGES = ("message", "detail", "error_description", "error", "error.message")
# What servers write by default. It adds nothing to the status.
_STOCK_WORDS = (
    r"(?i)\b(?:[45][0-9][0-9]|http|error|status|code|page|access denied|(?:nginx|openresty)\S*"
    r"|apache\b.*|the requested (?:url|resource)(?: \S+)? was not found on th\w+ server"
    r"|if you entered the url manually.*|message|explanation|file|cannot get \S+"
    r"|this page could not be found|httpstatus\S*"
    r"|you don't have permission to access.*)|\W"
)
_ABOUT_CLIENTS = r"(?i)\b(?:(?:ro)?bots?|browser|javascript|automated|crawl\w*|scrap\w*)\b"
_WIKIMEDIA = r"(?:.*\.)?(?:wik(?:ipedia|imedia|idata|tionary|ibooks|isource|iquote)|mediawiki)\.org"


def require_success(url: str, reply: HttpResponse, context: CallContext) -> None:
    """Raise the error that the reply stands for, unless it is a success."""
    status, headers = reply.status, reply.headers
    is_challenge = headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in headers
    if 200 <= status < 300 and not is_challenge:
        return
    if is_challenge:
        from .stand_ins import ROBOT_CHECK

        raise ROBOT_CHECK.error(f"a challenge, HTTP {status}")
    said = explanation(url, reply, context)
    message = f"The site answered HTTP {status}" + (f', saying: "{said}"' if said else ".")
    wants_contact = re.search(r"(?i)user[- ]agent", said) or re.fullmatch(
        _WIKIMEDIA, urlsplit(url).hostname or ""
    )
    if status == 403 and wants_contact and not context.settings.contact:
        hint = "It wants to know who asks: wsearch config set contact URL_OR_EMAIL"
        raise ExplainedRefusalError("rejected", message, hint)
    if status == 403 and said and not re.search(_ABOUT_CLIENTS, said):
        hint = "Act on that reason, or try another source."
        raise ExplainedRefusalError("rejected", message, hint)
    if status in (401, 403):
        kind = NeedsBrowserError if status == 403 else WsearchError
        raise kind("rejected", message, "The page needs a login or refuses programs.")
    if status in (408, 429) or status >= 500:
        wait = retry_after(status, headers) if status in (429, 503) else None
        raise WsearchError(
            "rate_limit" if status == 429 else "provider",
            message,
            f"Try again in {wait:.0f} s." if wait else "Try again later.",
            temporary=wait is not None,
            retry_after=wait,
        )
    kind = MissingPageError if status in (404, 410) else WsearchError
    raise kind("rejected", message, "Check the URL, or search for the page.")


def explanation(url: str, reply: HttpResponse, context: CallContext) -> str:
    """Return the start of what the body says, if it is short. Raises if it is a stand-in."""
    if not 0 < len(reply.body) <= (_LARGEST_404 if reply.status == 404 else _LARGEST_BODY):
        return ""
    from ..extract.convert import to_document
    from ..extract.errors import NoTextError
    from .evidence import Evidence
    from .stand_ins import refuse_stand_in

    page = Download(url, reply.headers.get("content-type", ""), reply.body)
    try:
        document = to_document(page, check=context.deadline.raise_if_cancelled)
    except NoTextError:
        document = None
    except WsearchError:
        return ""
    evidence, data = Evidence(url, page, document), json_or_none(reply)
    texts = [value_at(data, path) for path in _JSON_MESSAGES]
    texts += [evidence.prose if evidence.is_html else "", evidence.text.lstrip("# ")]
    text = one_line(next((text for text in texts if text and isinstance(text, str)), ""))
    names = [n for it in HTTPStatus if it == reply.status for n in (it.description, it.phrase) if n]
    is_stock = not re.sub("|".join([_STOCK_WORDS, *map(re.escape, names)]), "", text)
    said = "" if is_stock or len(text) > _LONGEST_EXPLANATION else clip(text, _QUOTED)
    try:
        refuse_stand_in(evidence, reply.status)
    except SignInError as error:  # It may say why, such as that a token has expired.
        reason = f' It says: "{said}"' if said else ""
        raise error.replace(message=error.message + reason) from None
    return said
