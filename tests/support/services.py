"""Stand-ins for the providers. Each refuses what the real service is known to refuse."""

import re
import threading
import time

from tests.support.server import Reply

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
PLACE, PAGE_URL = r"[^,]+(,[^ ,][^,]*)*", r"https?://\S+"
ONE_URL = rf"\['{PAGE_URL}'\]"
# Keenable takes a public suffix only with a leading dot, a host only without, and no IP address.
SUFFIX = r"(?:\w+|(?:co|ac)\.uk)"
HOST = rf"(?!{SUFFIX}(?:'|$))(?![\d.]+(?:'|$))[\w-][\w.-]+"
DOMAINS = rf"\[(?:'(?:{HOST}|\.{SUFFIX})'(?:, )?)+\]"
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
    "location": PLACE,
}
KEENABLE = {
    "query": ANY,
    "max_results": TO_50,
    "site": HOST,
    "include_domains": DOMAINS,
    "exclude_domains": DOMAINS,
    "disable_cards": "True|False",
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
            "location": PLACE,
            "web_only": "True|False",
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
            # A word that the server would obey, and remove from the query.
            "q": r"(?!(?:.* )?(?:!!\w*|!(?:go|images)|:[a-z]{2,3}|:german|<\d+)(?: |$)).+",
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
            "query": r"(?!(?:-?site:\S+ ?|OR )+$).{2,400}",
            "max_results": TO_20,
            "topic": "general|news",
            "country": "[a-z ]{4,}",
            "time_range": "day|week|month|year",
            "start_date": DATE,
            "end_date": DATE,
            "include_domains": r"\[.*\..*\]",
            "exclude_domains": r"\[.*\..*\]",
            "language": "[a-z]{2}|zh-(cn|tw)",
            "safe_search": "True|False",
            "include_published_date": "True|False",
            "filter_by_published_date": "True|False",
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
KEENABLE_FETCH = {
    "POST": {
        "urls": ONE_URL,
        "content": r"\{'max_chars': [1-9]\d*\}",
        "retrieval": r"\{'max_age_hours': \d{1,2}\}",
    },
    "GET": {"url": PAGE_URL, "max_chars": r"[1-9]\d*", "live": "true|false"},
}
# For each endpoint that reads a page: the fields that each of its methods takes.
READERS = {
    "/keenable/v1/fetch": KEENABLE_FETCH,
    "/keenable/v1/fetch/public": KEENABLE_FETCH,
    "/tavily/extract": {
        "POST": {
            "urls": ONE_URL,
            "format": "markdown|text",
            "extract_depth": "basic|advanced",
            "include_usage": "True|False",
        }
    },
    "/exa/contents": {"POST": {"urls": ONE_URL, "text": "True", "maxAgeHours": r"-1|\d+"}},
    "/scavio/api/v1/extract": {
        "POST": {
            "url": rf"(?=.{{1,2048}}$){PAGE_URL}",
            "format": "markdown|text|html",
            "mode": "normal|advanced|ultra",
        }
    },
}


def key_of(name):
    return f"{name}-stand-in-0123456789"


def hit(number, **changes):
    """A result in no provider's terms."""
    url = f"https://site{number}.example.org/page"
    return {"title": f"Title {number}", "url": url, "snippet": f"Snippet {number}"} | changes


DEFAULT_HITS = [hit(number) for number in range(1, 9)]


def on_wanted_site(seen):
    """The default hits, moved if need be to the first site that the request asks for."""
    fields = seen.fields
    listed = fields.get("include_domains") or fields.get("includeDomains") or [fields.get("site")]
    site = listed[0] or next(iter(re.findall(r"(?<!\S)site:(\S+)", seen.query)), "example.org")
    if site.endswith("example.org"):
        return DEFAULT_HITS
    return [hit(n, url=f"https://site{n}.{site.lstrip('.')}/page") for n in range(1, 9)]


def is_authorized(name, seen):
    headers, key = seen.headers, key_of(name)
    if name == "tavily" and "authorization" not in headers:
        return headers.get("x-tavily-access-mode") == "keyless"
    if seen.path.endswith("/public"):
        return "x-keenable-title" in headers
    if name == "searxng":
        return "accept-language" in headers and "text/html" in headers.get("accept", "")
    if name == "tavily" or (name == "scavio" and not seen.path.endswith("/v1/search")):
        return headers.get("authorization") == f"Bearer {key}"
    return headers.get("x-subscription-token" if name == "brave" else "x-api-key") == key


def page_url(seen):
    """The page that a request asks a reader for."""
    return seen.fields.get("url") or next(iter(seen.fields.get("urls", ())), None)


def bad_request(name, field):
    """The vendor's way of refusing a field."""
    if name == "keenable":
        return Reply({"code": "invalid_parameter", "param": field, "retryable": False}, 400)
    if name == "tavily":
        return Reply({"detail": {"error": f"Invalid {field}."}}, 400)
    return Reply({"error": f"bad request: {field}"}, 422 if name == "brave" else 400)


def refusal(name, seen, withdrawn=()):
    if seen.path in READERS:
        rules, subject = READERS[seen.path].get(seen.method), page_url(seen)
    elif seen.path in ENDPOINTS:
        method, _, rules = ENDPOINTS[seen.path]
        rules, subject = seen.method == method and rules, seen.query
    else:
        return Reply({"error": "no such endpoint"}, 404)
    if not rules:
        return Reply({"error": "method not allowed"}, 405)
    fields = seen.fields
    if not is_authorized(name, seen):
        if name == "brave":
            return Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
        return Reply({"error": "bad key"}, 403 if name == "serper" else 401)
    wrong = [
        key
        for key, value in fields.items()
        if key in withdrawn or not re.fullmatch(rules.get(key, "$^"), str(value))
    ]
    if len(seen.headers.get("x-loc-state", "")) > 3:
        wrong.append("x-loc-state")
    if "start_date" in fields and fields["start_date"] == fields.get("end_date"):
        wrong.append("start_date")
    clashes = ({"time_range", "start_date"}, {"topic", "country"}, {"site", "include_domains"})
    if wrong or not subject or any(clash <= set(fields) for clash in clashes):
        return bad_request(name, wrong[0] if wrong else "request")
    return None


def extracted(seen, title, text):
    """A reader's reply for a page that it could read."""
    name, url = seen.path.split("/")[1], page_url(seen)
    if name == "tavily":
        found = {"url": url, "title": title, "raw_content": text}
        return {"results": [found], "failed_results": [], "usage": {"credits": 2}}
    if name == "exa":
        return {
            "results": [{"id": url, "url": url, "title": title, "text": f"{title}\n\n{text}"}],
            "statuses": [{"id": url, "status": "success"}],
            "costDollars": {"total": 0.001},
        }
    if name == "scavio":
        return {"data": {"url": url, "content": f"# {title}\n\n{text}"}, "credits_used": 1}
    found = {"url": url, "title": title, "content": text, "truncated": False}
    usage = {} if seen.path.endswith("/public") else {"usage": {"total": {"amount": "0.002"}}}
    return (found if seen.method == "GET" else {"results": [found]}) | usage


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
    `withdrawn[name]` lists fields that the provider refuses although its vendor documents them.
    `article` is the title and Markdown that the readers give for any page.
    """

    def __init__(self):
        self.hits = DEFAULT_HITS.copy()
        self.questions = lambda query: []
        self.script, self.pages, self.withdrawn = {}, {}, {}
        self.article = ("Tides", "The moon pulls the sea.\n\n## Spring tides\n\nThey are higher.")
        self.rate, self.latency = None, 0
        self.billed, self.limited, self.most_in_flight = [], 0, 0
        self._in_flight, self._lock = 0, threading.Lock()

    def __call__(self, seen):
        if seen.path in self.pages:
            return self.pages[seen.path]
        name = seen.path.split("/")[1]
        if reply := refusal(name, seen, self.withdrawn.get(name, ())) or self._scripted(name, seen):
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
        if seen.path in READERS:
            return Reply(extracted(seen, *self.article), headers=headers)
        hits = on_wanted_site(seen) if self.hits == DEFAULT_HITS else self.hits
        return Reply(success(seen, hits, self.questions(seen.query)), headers=headers)

    def _scripted(self, name, seen):
        script = self.script.get(name)
        return script(seen) if callable(script) else script.pop(0) if script else None
