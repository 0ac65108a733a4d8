"""Stand-ins for the providers. Each refuses what the real service is known to refuse."""

import re
import threading
import time

from .server import Reply

KEYED = ("brave", "scavio", "serper", "tavily", "exa")
NAMES = ("searxng", *KEYED, "keenable")
DATE = r"\d{4}-\d\d-\d\d"
BRAVE_COUNTRIES = (
    "ALL|AR|AT|AU|BE|BR|CA|CH|CL|CN|DE|DK|ES|FI|FR|GB|HK|ID|IN|IT|JP|KR|MX|MY|NL|NO|NZ|PH|PL|PT|RU"
    "|SA|SE|TR|TW|US|ZA"
)
BRAVE_LANGUAGES = (
    "ar|bg|bn|ca|cs|da|de|en|en-gb|es|et|eu|fi|fr|gl|gu|he|hi|hr|hu|is|it|jp|kn|ko|lt|lv|ml|mr|ms"
    "|nb|nl|pa|pl|pt-br|pt-pt|ro|ru|sk|sl|sr|sv|ta|te|th|tr|uk|vi|zh-hans|zh-hant"
)
TO_20, TO_50, ANY, LIST = r"[1-9]|1\d|20", r"[1-9]|[1-4]\d|50", ".+", r"\[.+\]"
BRAVE = {
    "q": r"(?=.{1,400}$)\S+(?: \S+){0,49}",
    "count": TO_20,
    "offset": r"\d",
    "country": BRAVE_COUNTRIES,
    "search_lang": BRAVE_LANGUAGES,
    "freshness": f"p[dwmy]|{DATE}to{DATE}",
    "safesearch": "off|moderate|strict",
    "extra_snippets": "true|false",
}
SCAVIO = {"query": ".{1,500}", "gl": "[a-z]{2}", "hl": "[a-z]{2,3}"}
SERPER = {
    "q": ANY,
    "num": "10",
    "page": r"[1-9]\d*",
    "gl": "[a-z]{2}",
    "hl": "[a-z]{2,3}",
    "tbs": "qdr:[hdwmy]",
}
KEENABLE = {
    "query": ANY,
    "max_results": TO_50,
    "site": r"[\w.-]+",
    "published_after": DATE,
    "published_before": DATE,
}
# For each endpoint: its method, the list that holds its results, and the fields that it takes.
ENDPOINTS = {
    "/brave/res/v1/web/search": ("GET", "web", BRAVE | {"text_decorations": "true|false"}),
    "/brave/res/v1/news/search": ("GET", "results", BRAVE),
    "/scavio/api/v2/google": (
        "POST",
        "organic_results",
        SCAVIO
        | {
            "start": r"0|[1-9]\d?0",
            "time_period": "last_(hour|day|week|month|year)",
            "safe": "active",
        },
    ),
    "/scavio/api/v2/google/news": ("POST", "news_results", SCAVIO),
    "/scavio/api/v1/search": (
        "POST",
        "organic_results",
        {"query": ANY, "country_code": "[a-z]{2}"},
    ),
    "/serper/search": ("POST", "organic", SERPER),
    "/serper/news": ("POST", "news", SERPER),
    "/keenable/v1/search": ("POST", "results", KEENABLE),
    "/keenable/v1/search/public": ("POST", "results", KEENABLE),
    "/searxng/search": (
        "GET",
        "results",
        {
            "q": r"(?!(?:.* )?(?:!!|[!:]\w|<\d)).+",
            "format": "json",
            "pageno": r"[1-9]\d*",
            "language": "[a-z]{2,3}(-[A-Za-z]{2})?",
            "time_range": "day|week|month|year",
            "safesearch": "[012]",
            "categories": "general|news",
        },
    ),
    "/tavily/search": (
        "POST",
        "results",
        {
            "query": ".{1,400}",
            "max_results": TO_20,
            "topic": "general|news",
            "country": "[a-z ]{4,}",
            "time_range": "day|week|month|year",
            "start_date": DATE,
            "end_date": DATE,
            "include_domains": LIST,
            "exclude_domains": LIST,
        },
    ),
    "/exa/search": (
        "POST",
        "results",
        {
            "query": ANY,
            "numResults": r"[1-9]\d?|100",
            "contents": ".*(highlights|text).*",
            "userLocation": "[A-Z]{2}",
            "startPublishedDate": f"{DATE}(T.*Z)?",
            "endPublishedDate": f"{DATE}(T.*Z)?",
            "includeDomains": LIST,
            "excludeDomains": LIST,
            "category": "news",
            "moderation": "True",
        },
    ),
}


def key_of(name):
    return f"{name}-stand-in-0123456789"


def hit(number, **changes):
    """A result in no provider's terms."""
    url = f"https://site{number}.example.org/page"
    return {"title": f"Title {number}", "url": url, "snippet": f"Snippet {number}"} | changes


def is_authorized(name, seen):
    headers, key = seen.headers, key_of(name)
    if name == "tavily" and "authorization" not in headers:
        return headers.get("x-tavily-access-mode") == "keyless"
    if seen.path.endswith("/public"):
        return "x-keenable-title" in headers
    if name == "searxng":
        return "accept-language" in headers and "text/html" in headers.get("accept", "")
    if name == "tavily" or "/api/v2/" in seen.path:
        return headers.get("authorization") == f"Bearer {key}"
    return headers.get("x-subscription-token" if name == "brave" else "x-api-key") == key


def refusal(name, seen):
    if seen.path not in ENDPOINTS:
        return Reply({"error": "no such endpoint"}, 404)
    method, _, rules = ENDPOINTS[seen.path]
    fields = seen.fields
    if not is_authorized(name, seen):
        if name == "brave":
            return Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
        return Reply({"error": "bad key"}, 403 if name == "serper" else 401)
    wrong = [
        key for key, value in fields.items() if not re.fullmatch(rules.get(key, "$^"), str(value))
    ]
    clashes = ({"time_range", "start_date"}, {"topic", "country"})
    if wrong or seen.method != method or not seen.query or any(c <= set(fields) for c in clashes):
        return Reply({"error": f"bad request: {wrong}"}, 422 if name == "brave" else 400)
    return None


def success(seen, hits, questions=()):
    name, (_, block, _) = seen.path.split("/")[1], ENDPOINTS[seen.path]
    url_key = "link" if name in ("scavio", "serper") else "url"
    text_key = {"brave": "description", "searxng": "content", "tavily": "content", "exa": "text"}
    renamed = {"url": url_key, "snippet": text_key.get(name, "snippet")}
    items = [
        {renamed.get(key, key): value for key, value in item.items()}
        if isinstance(item, dict)
        else item
        for item in hits
    ]
    asked = [q if isinstance(q, dict) else {"question": q} for q in questions]
    if name == "brave":
        found = {block: {"results": items} if block == "web" else items} if items else {}
        return {
            "type": "search",
            "query": {"original": seen.query},
            "faq": {"results": asked},
        } | found
    if name == "scavio":
        where = "people_also_ask" if "/v1/" in seen.path else "related_questions"
        return {block: items, where: asked, "credits_used": 1}
    return {block: items} | ({"peopleAlsoAsk": asked, "credits": 1} if name == "serper" else {})


class Services:
    """All providers on one server, each under its own prefix.

    `script[name]` is a list of replies to give first, or a function that may return one.
    """

    def __init__(self):
        self.hits = [hit(number) for number in range(1, 9)]
        self.questions = lambda query: []
        self.script, self.pages = {}, {}
        self.rate, self.latency = None, 0
        self.billed, self.limited, self.most_in_flight = [], 0, 0
        self._in_flight, self._lock = 0, threading.Lock()

    def __call__(self, seen):
        if seen.path in self.pages:
            return self.pages[seen.path]
        name = seen.path.split("/")[1]
        if reply := refusal(name, seen) or self._scripted(name, seen):
            return reply
        with self._lock:
            now, headers = time.monotonic(), {}
            if self.rate:
                headers = {
                    "X-RateLimit-Limit": f"{self.rate}, 0",
                    "X-RateLimit-Reset": "1, 2500000",
                }
                headers["X-RateLimit-Remaining"] = "0, 0"
                if len(self.billed) >= self.rate and now - self.billed[-self.rate] < 1:
                    self.limited += 1
                    return Reply({"error": {"code": "RATE_LIMITED"}}, 429, headers)
            self.billed.append(now)
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
        time.sleep(self.latency)
        with self._lock:
            self._in_flight -= 1
        return Reply(success(seen, self.hits, self.questions(seen.query)), headers=headers)

    def _scripted(self, name, seen):
        script = self.script.get(name)
        return script(seen) if callable(script) else script.pop(0) if script else None
