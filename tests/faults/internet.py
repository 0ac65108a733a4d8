"""Providers, site APIs and pages on one server, which breaks some replies and records which."""

import gzip
import json
import random
import re
import threading
from collections import Counter
from dataclasses import replace
from urllib.parse import urlsplit

from tests.support.server import Reply, page
from tests.support.services import NAMES, READERS, Services, hit, key_of, success
from tests.support.sites import ACCOUNTS, Sites, token_of

# Pages are at public-looking names and this server is the proxy, so the address guard stays on.
SITE = "http://docs.example.org"
PAGES = "pages"
KEYS = {name: key_of(name) for name in NAMES if name != "searxng"}
KEYS |= {name: token_of(name) for name in ACCOUNTS if name != "hackernews"}
# What a provider bills, in millionths of a dollar.
SEARCH_PRICES = {
    "brave": 5000,
    "scavio": 5000,
    "serper": 1000,
    "tavily": 8000,
    "exa": 7000,
    "keenable": 4000,
}
PAGE_PRICES = {"scavio": 5000, "tavily": 16000, "exa": 1000, "keenable": 2000}


def service_of(seen):
    """Return who a request is for, or None for one that a browser makes of its own accord."""
    if seen.target.startswith("/"):
        return seen.path.split("/")[1]
    host = urlsplit(seen.target).hostname or ""
    is_ours = re.search(r"(example\.org|github\.com|stackoverflow\.com|ycombinator\.com)$", host)
    return PAGES if is_ours else None


def _transfer_faults(chance, good):
    noise, coding = chance.randbytes(200), chance.choice(["gzip", "br"])
    return {
        "reset": replace(good, fault="reset"),
        "truncated": replace(good, fault="truncate"),
        "undecodable": Reply(b"\x1f\x8b" + noise, headers={"Content-Encoding": coding}),
        "server error": Reply("", chance.choice([500, 502, 503, 504])),
        "request timeout": Reply("", 408),
        "limited": Reply({}, 429, {"Retry-After": "0.1"}),
    }


def _slow_faults(chance, good, service):
    stalls = {kind: replace(good, fault=kind) for kind in ("stall", "drip", "drip-headers")}
    if service in ("github", "stackoverflow"):  # Told no time, their clients rightly wait long.
        return stalls
    vague = {"Retry-After": chance.choice(["0", "soon", "-1", "1e9"])}
    return stalls | {"limited vaguely": Reply({}, 429, vague)}


def _api_faults(chance, good, seen):
    """Faults that only an API's client can see. From a web page, each is a possible answer."""
    body = gzip.decompress(good.bytes) if "Content-Encoding" in good.headers else good.bytes
    echo = f"{seen.headers} {seen.target} {seen.query}"
    wrong = chance.choice([7, "text", True, {"a": 1}, [None], [[]]])
    fields = json.loads(body) if body.startswith(b"{") else {"items": []}
    # Other text in place of text would be a valid reply, and no client could tell.
    mistyped = {
        name: 7 if type(true) is type(wrong) is str else wrong for name, true in fields.items()
    }
    refusal = {"error": {"message": echo}, "detail": {"error": echo}, "message": echo}
    return {
        "cut short": replace(good, body=body[: chance.randrange(len(body))], headers={}),
        "wrong fields": Reply(mistyped),
        "wrong value": Reply(wrong),
        "web page": page(f"<html>{echo}</html>", status=chance.choice([200, 403, 502])),
        "refusal": Reply(refusal, chance.choice([200, 400, 401, 402])),
        "no body": Reply("", chance.choice([204, 302])),
    }


class Internet:
    """`plan` maps a service to the share of its replies to break. `faults` lists those broken."""

    def __init__(self, seed):
        self.providers, self.sites, self.pages = Services(), Sites(), {}
        self.providers.script = dict.fromkeys(NAMES, self._results)
        self.plan, self.slow_faults, self.faults, self.billed = {}, False, [], 0
        self._seed, self._repeats, self._lock = seed, Counter(), threading.Lock()

    def __call__(self, seen):
        if not (service := service_of(seen)):
            return Reply(status=403)
        if service == PAGES:
            good = self.pages.get(seen.path, page("Not found", status=404))
            good = good(seen) if callable(good) else good
        else:
            good = self.sites(seen) or self.providers(seen)
        with self._lock:
            reply = self._fault(service, seen, good) or good
            # The worst case for the ledger: a reply is billed even if it never arrives.
            if reply.status < 300 and service in KEYS and KEYS[service] in str(seen.headers):
                prices = PAGE_PRICES if seen.path in READERS else SEARCH_PRICES
                self.billed += prices.get(service, 0)
        return reply

    def _fault(self, service, seen, good):
        # Seeded by the request, so that the order in which threads arrive does not matter.
        request, share = (seen.target, seen.body), self.plan.get(service, 0)
        self._repeats[request] += 1
        chance = random.Random(f"{self._seed} {request} {self._repeats[request]}")
        if chance.random() >= share:
            return None
        if share == 1:  # An outage: every request meets the same fault.
            chance = random.Random(f"{self._seed} {service}")
        choices = _transfer_faults(chance, good)
        if service != PAGES or (seen.path.startswith("/t/") and seen.path.endswith(".json")):
            choices |= _api_faults(chance, good, seen)
        if self.slow_faults and chance.random() < 0.6:
            choices = _slow_faults(chance, good, service)
        kind = chance.choice(list(choices))
        self.faults.append((service, kind, seen.path))
        return choices[kind]

    def _results(self, seen):
        """Answer a search with results and questions that name its topic."""
        if seen.path in READERS:
            return None
        topic, name = re.search(r"Topic\w+", seen.query)[0], service_of(seen)
        hits = [hit(n, title=f"Hit{n}{topic}", url=f"{SITE}/{n}") for n in (1, 2)]
        hits.append(hit(3, title=f"Only{name}", url=f"{SITE}/{name}"))
        return Reply(success(seen, hits, [f"{topic}{letter}?" for letter in "ab"]))
