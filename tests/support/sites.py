"""Stand-ins for the sources and the site readers' APIs. Each refuses what the real one refuses."""

import gzip
import json
import re
import sqlite3
import time
import zlib
from base64 import b64decode
from contextlib import closing, contextmanager
from urllib.parse import unquote

from tests.support import site_data as data
from tests.support.server import Reply, Server
from tests.support.site_data import PAGE, REPO, SHA

ACCOUNTS = ("github", "sourcegraph", "stackoverflow", "hackernews", "context7")
SOURCE_NAMES = ("github", "github-repos", *ACCOUNTS[1:])
# A URL of each kind that `Sites` can answer, and text that the page then holds.
READABLE = {
    f"{PAGE}/issues/1": "Comment number 2.",
    f"{PAGE}/pull/2": "+retries = 3",
    f"{PAGE}/pull/2/files": "+retries = 3",
    PAGE: "Install it with pip.",
    f"{PAGE}/releases": "The hang, in v1.0.",
    f"{PAGE}/releases/latest": "The hang, in v2.0.",
    f"{PAGE}/releases/tag/v1.0": "The hang, in v1.0.",
    f"{PAGE}/commit/{SHA}": "Once was not enough.",
    f"{PAGE}/compare/v1.0...v2.0": "Once was not enough.",
    f"{PAGE}/tree/main/src": "pool.py",
    f"{PAGE}/blob/main/src/pool.py": "value_40 = 40",
    "https://gist.github.com/maria/123456": "n = 3",
    "https://stackoverflow.com/questions/100/why": "v.push(103);",
    "https://stackoverflow.com/a/101": "v.push(103);",
    "https://news.ycombinator.com/item?id=500": "More on 503.",
}
NUMBER, TO_100, ANY = r"[1-9]\d*", r"[1-9]\d?|100", r"(?s).+"
# Qualifiers do not count toward the length of a query.
GITHUB_QUERY = r"(?:\w+:\S+ )*.{1,256}(?: \w+:\S+)*"
GITHUB_FIELDS = {
    "q": GITHUB_QUERY,
    "per_page": TO_100,
    "page": NUMBER,
    "ref": ANY,
    "recursive": "1",
}
EXCHANGE_FIELDS = {
    "site": r"(?!www\.)[a-z0-9.-]+",
    "q": ANY,
    "filter": "default|withbody",
    "sort": "relevance|votes|activity|creation",
    "order": "asc|desc",
    "pagesize": TO_100,
    "page": NUMBER,
    "fromdate": r"\d+",
    "todate": r"\d+",
    "key": ANY,
}
NEWS_FIELDS = {
    "query": ANY,
    "tags": "story|comment",
    "hitsPerPage": NUMBER,
    "page": r"\d+",
    "numericFilters": r"created_at_i[<>]=?\d+(,created_at_i[<>]=?\d+)?",
}
SOURCEGRAPH_FIELDS = {"q": ANY, "v": "V3", "t": "keyword|standard|regexp", "display": NUMBER}
CONTEXT7_FIELDS = {"query": ".{1,500}", "type": "json|txt", "library": ANY, "version": ANY}


def token_of(name):
    return f"{name}-stand-in-9876543210"


def site_variables(url, paced=False):
    """Return the environment that points every source and reader at the server at `url`."""
    variables = {f"WSEARCH_{name.upper()}_BASE_URL": f"{url}/{name}" for name in ACCOUNTS}
    rates = {f"WSEARCH_{name.upper()}_RATE": "10000" for name in ACCOUNTS}
    return variables if paced else variables | rates


def event_stream(*events):
    text = "".join(f"event: {name}\ndata: {json.dumps(value)}\n\n" for name, value in events)
    return Reply(text, headers={"Content-Type": "text/event-stream"})


def exchange_error(error_id, name, message):
    return _gzipped({"error_id": error_id, "error_name": name, "error_message": message}, 400)


def _gzipped(body, status=200):
    return Reply(gzip.compress(json.dumps(body).encode()), status, {"Content-Encoding": "gzip"})


def _wrong_fields(seen, rules):
    fields = seen.fields.items()
    return [name for name, value in fields if not re.fullmatch(rules.get(name, "$^"), value)]


def _page_of(items, seen, size_field, default_size, first=1):
    size = int(seen.fields.get(size_field, default_size))
    start = (int(seen.fields.get("page", first)) - first) * size
    return items[start : start + size], start + size < len(items)


def _github_defaults():
    root = f"/repos/{REPO}"
    releases = [data.release("v2.0"), data.release("v1.0")]
    source = data.file("src/pool.py", data.SOURCE_FILE)
    return {
        "/search/issues": [data.issue(number) for number in range(1, 26)],
        "/search/repositories": [data.repository(f"acme/widget{n}") for n in range(1, 26)],
        root: data.repository(),
        f"{root}/readme": data.file(
            "README.md", "# Widget\n\nInstall it with pip. [Guide](doc.md)"
        ),
        f"{root}/issues/1": data.issue(comments=2),
        f"{root}/issues/1/comments": [data.comment(1), data.comment(2)],
        f"{root}/issues/2": data.issue(2, html_url=f"{PAGE}/pull/2", pull_request={}),
        f"{root}/pulls/2": data.pull(),
        f"{root}/pulls/2/reviews": [],
        f"{root}/pulls/2/files": [data.changed_file()],
        f"{root}/releases": releases,
        f"{root}/releases/latest": releases[0],
        f"{root}/releases/tags/v1.0": releases[1],
        f"{root}/commits/{SHA}": data.commit(),
        f"{root}/compare/v1.0...v2.0": {
            "total_commits": 1,
            "commits": [data.commit()],
            "files": [data.changed_file()],
        },
        f"{root}/contents/src@main": [{"type": "file", "name": "pool.py", "size": source["size"]}],
        f"{root}/contents/src/pool.py@main": source,
        "/gists/123456": data.gist(),
    }


class Sites:
    """Every site's API on one server, each under its account's name. Other paths give None.

    `github` maps an API path, with `@REF` if it takes one, to its JSON or to a Reply.
    `script[name]` is a list of replies to give first, or a function that may return one.
    """

    def __init__(self):
        self.script = {}
        self.github = _github_defaults()
        # The starts of the API paths that need a token.
        self.private = ()
        self.github_remaining = {"core": 5000, "search": 5000}
        self.questions = [data.question(number) for number in (100, *range(201, 225))]
        self.answers = [data.answer(101, 5), data.answer(102, 9, is_accepted=True)]
        self.answers.append(data.answer(103, 70))
        self.remarks = []
        # Sent with the next Stack Exchange reply, and then enforced.
        self.backoff, self.violations, self._quiet_until = None, 0, 0
        remark = data.news_comment
        self.news_items = {500: data.story(500, remark(501, remark(502)), remark(503))}
        self.news_hits = [data.story_hit(number) for number in range(500, 525)]
        self.code_matches = [data.code_match(number) for number in range(1, 9)]
        self.snippets = [data.code_snippet(number) for number in range(1, 9)]

    def __call__(self, seen):
        name, _, path = seen.path[1:].partition("/")
        if name not in ACCOUNTS:
            return None
        if seen.method != "GET" or not seen.headers.get("user-agent"):
            return Reply("Forbidden", 403)
        script = self.script.get(name)
        scripted = script(seen) if callable(script) else script.pop(0) if script else None
        return scripted or getattr(self, f"_{name}")(seen, f"/{unquote(path)}")

    def add_comments(self, comments, **changes):
        """Make these the comments of issue 1."""
        self.github[f"/repos/{REPO}/issues/1"] = data.issue(comments=len(comments), **changes)
        self.github[f"/repos/{REPO}/issues/1/comments"] = comments
        self.github |= {f"/repos/{REPO}/issues/comments/{c['id']}": c for c in comments}

    def _github(self, seen, path):
        if seen.headers.get("authorization") not in (None, f"Bearer {token_of('github')}"):
            return Reply({"message": "Bad credentials"}, 401)
        if seen.headers.get("x-github-api-version") != "2022-11-28":
            return Reply({"message": "Unsupported version"}, 400)
        resource = "search" if path.startswith("/search/") else "core"
        self.github_remaining[resource] -= 1
        remaining = self.github_remaining[resource]
        reply = Reply({"message": "API rate limit exceeded for 192.0.2.1."}, 403)
        if remaining >= 0:
            reply = self._github_reply(seen, path)
        if reply.status == 200:
            tag = f'"{zlib.crc32(reply.bytes)}"'
            reply = Reply(status=304) if seen.headers.get("if-none-match") == tag else reply
            reply.headers |= {"ETag": tag, "Cache-Control": "private, max-age=60"}
        reply.headers |= {
            "x-ratelimit-remaining": max(remaining, 0),
            "x-ratelimit-reset": int(time.time()) + (50 if resource == "search" else 3000),
        }
        return reply

    def _github_reply(self, seen, path):
        unqualified = not re.search(r"\b(is|type):(issue|pr|pull-request)\b", seen.query or "")
        if _wrong_fields(seen, GITHUB_FIELDS) or (path == "/search/issues" and unqualified):
            return Reply({"message": "Validation Failed", "errors": [{"message": "Bad q"}]}, 422)
        ref = seen.fields.get("ref")
        if path.startswith(self.private) and "authorization" not in seen.headers:
            return Reply({"message": "Not Found", "status": "404"}, 404)
        found = self.github.get(f"{path}@{ref}" if ref else path)
        if found is None:
            return Reply({"message": "Not Found", "status": "404"}, 404)
        if isinstance(found, Reply):
            return found
        if isinstance(found, list) and "/contents" not in path:
            items, _ = _page_of(found, seen, "per_page", 30)
            search = {"total_count": len(found), "incomplete_results": False, "items": items}
            return Reply(search if path.startswith("/search/") else items)
        if ".raw" in seen.headers["accept"]:
            return Reply(b64decode(found["content"]))
        too_large = isinstance(found, dict) and found.get("size", 0) > 1_000_000
        return Reply(found | {"encoding": "none", "content": ""} if too_large else found)

    def _stackoverflow(self, seen, path):
        fields = seen.fields
        if time.monotonic() < self._quiet_until:
            self.violations += 1
            return exchange_error(502, "throttle_violation", "Violation of backoff parameter")
        if fields.get("key") not in (None, token_of("stackoverflow")):
            return exchange_error(400, "bad_parameter", "`key` doesn't match a known application")
        if wrong := _wrong_fields(seen, EXCHANGE_FIELDS) or {"site"} - set(fields):
            return exchange_error(400, "bad_parameter", str(wrong))
        if path == "/2.3/search/advanced":
            found = self.questions
        elif match := re.fullmatch(r"/2\.3/questions/(\d+)/answers", path):
            found = [answer for answer in self.answers if answer["question_id"] == int(match[1])]
            found.sort(key=lambda answer: -answer["score"])
        elif match := re.fullmatch(r"/2\.3/posts/((?:\d+;){0,99}\d+)/comments", path):
            found = [each for each in self.remarks if str(each["post_id"]) in match[1].split(";")]
            found.sort(key=lambda remark: -remark["score"])
        elif match := re.fullmatch(r"/2\.3/(question|answer)s/(\d+)", path):
            posts = self.questions if match[1] == "question" else self.answers
            found = [post for post in posts if post[f"{match[1]}_id"] == int(match[2])]
        else:
            return exchange_error(404, "no_method", "no method found with this name")
        items, has_more = _page_of(found, seen, "pagesize", 30)
        if fields.get("filter") != "withbody":
            items = [{key: item[key] for key in item if key != "body"} for item in items]
        body = {"items": items, "has_more": has_more, "quota_max": 300, "quota_remaining": 200}
        if self.backoff:
            self._quiet_until = time.monotonic() + self.backoff
            body["backoff"], self.backoff = self.backoff, None
        return _gzipped(body)

    def _hackernews(self, seen, path):
        if wrong := _wrong_fields(seen, NEWS_FIELDS):
            return Reply({"code": 400, "message": f"invalid {wrong}"}, 400)
        if path == "/api/v1/search":
            return Reply({"hits": _page_of(self.news_hits, seen, "hitsPerPage", 20, first=0)[0]})
        match = re.fullmatch(r"/api/v1/items/(\d+)", path)
        item = match and self.news_items.get(int(match[1]))
        return Reply(item) if item else Reply({"error": "Not Found", "status": 404}, 404)

    def _sourcegraph(self, seen, path):
        if seen.headers.get("authorization") not in (None, f"token {token_of('sourcegraph')}"):
            return Reply("Invalid access token.", 401)
        if path != "/.api/search/stream" or seen.headers["accept"] != "text/event-stream":
            return Reply("no route", 404)
        if _wrong_fields(seen, SOURCEGRAPH_FIELDS) or seen.query.count("count:") > 1:
            return event_stream(("alert", {"title": "Unable To Process Query"}), ("done", {}))
        batches = [("matches", [match]) for match in self.code_matches]
        progress = {"done": True, "skipped": [{"reason": "shard-match-limit", "title": "limit"}]}
        return event_stream(("filters", []), *batches, ("progress", progress), ("done", {}))

    def _context7(self, seen, path):
        fields = seen.fields
        if seen.headers.get("authorization") not in (None, f"Bearer {token_of('context7')}"):
            return Reply({"error": "invalid_api_key", "message": "Invalid API key."}, 401)
        if path != "/api/v3/search":
            return Reply({"error": "not_found"}, 404)
        lone_version = "version" in fields and "library" not in fields
        if _wrong_fields(seen, CONTEXT7_FIELDS) or not seen.query or lone_version:
            return Reply({"error": "validation_error", "message": "Bad parameter."}, 400)
        if not self.snippets:
            return Reply({"error": "no_documentation_found", "message": "Nothing matched."}, 404)
        if fields.get("type") != "json":
            return Reply("### Example", headers={"Content-Type": "text/plain"})
        code = [snippet for snippet in self.snippets if "codeId" in snippet]
        prose = [snippet for snippet in self.snippets if "codeId" not in snippet]
        return Reply({"codeSnippets": code, "infoSnippets": prose})


@contextmanager
def serving(env):
    """Serve `Sites`, with `.url` and the requests `.seen`, and point the settings at it."""
    sites = Sites()
    with Server(lambda seen: sites(seen) or Reply("Not found", 404)) as server:
        sites.url, sites.seen = server.url, server.seen
        env(**site_variables(server.url))
        yield sites


def age_cache(home, seconds):
    """Make everything in the cache this much older."""
    with closing(sqlite3.connect(home / ".cache/wsearch/cache.sqlite3")) as db, db:
        db.execute("UPDATE entries SET stored = stored - ?1, expires = expires - ?1", (seconds,))
