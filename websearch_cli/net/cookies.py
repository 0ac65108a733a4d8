"""Cookies, kept by the standard library's jar. It is slow to import, so do that on demand."""

from collections.abc import Mapping
from http.client import HTTPMessage, HTTPResponse
from http.cookiejar import CookieJar, DefaultCookiePolicy
from io import BytesIO
from typing import cast
from urllib.request import Request
from urllib.response import addinfourl

from ..urls import without_login


class Cookies:
    def __init__(self) -> None:
        # As in a browser, a cookie without `Domain=` is for its own host alone.
        host_only = DefaultCookiePolicy.DomainStrictNonDomain
        self._jar = CookieJar(DefaultCookiePolicy(strict_domain=True, strict_ns_domain=host_only))

    def accept(self, url: str, headers: Mapping[str, str]) -> None:
        """Keep the cookies that the reply from this URL sets."""
        message = HTTPMessage()
        for line in filter(str.isprintable, headers.get("set-cookie", "").split("\n")):
            message["Set-Cookie"] = line
        response = cast(HTTPResponse, addinfourl(BytesIO(), message, url))
        self._jar.extract_cookies(response, Request(without_login(url)))

    def headers(self, url: str) -> dict[str, str]:
        """Return the Cookie header for a request, if any cookie applies to it."""
        self._jar.add_cookie_header(request := Request(without_login(url)))
        return dict(request.header_items())
