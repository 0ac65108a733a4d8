"""The certificates to trust, and checking them as curl does."""

import os
import ssl
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from ..errors import TransferError, WsearchError

T = TypeVar("T")
Store = Callable[[], ssl.SSLContext]

_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_DIR")
_LINUX_FOLDER = "/etc/ssl/certs"
_CHECK_THE_CLOCK = "Check this machine's clock. If it is right, only the server's owner can fix it."
_CHECK_THE_NAME = "Check the host name. A Wi-Fi sign-in page may be answering in its place."
# By OpenSSL's verify code: not yet valid, expired, another host's, another address's.
_HINTS = {9: _CHECK_THE_CLOCK, 10: _CHECK_THE_CLOCK, 62: _CHECK_THE_NAME, 64: _CHECK_THE_NAME}

_loading = threading.Lock()
# The store to try first for a server, if the usual first one did not verify it.
_preferred: dict[str, Store] = {}


def verified(server: str, connect: Callable[[ssl.SSLContext], T]) -> T:
    """Call `connect` with each store of certificates until one verifies the server.

    `server` is how an error names it. No request precedes the handshake, so a repeat is safe.
    """
    refusals = []
    for store in sorted(_stores(), key=lambda store: store is not _preferred.get(server)):
        try:
            connection = connect(_load(store))
        except ssl.SSLCertVerificationError as error:
            refusals.append(error)
        else:
            if refusals:
                _preferred[server] = store
            return connection
    # The store that knows the issuer tells what else is wrong.
    refusal = next((error for error in refusals if error.verify_code in _HINTS), refusals[0])
    hint = "If your network has its own CA, install it, or name it in SSL_CERT_FILE."
    if variable := _bundle_variable():
        hint = f"Only the CAs in {variable} are trusted. Add the server's CA there, or unset it."
    reason = refusal.verify_message.rstrip(".")
    message = f"Cannot connect to {server}: its certificate was refused ({reason})."
    raise TransferError("network", message, _HINTS.get(refusal.verify_code, hint), sent=False)


def context() -> ssl.SSLContext:
    """Return the store that is tried first, loading it if need be."""
    return _load(_stores()[0])


def _load(store: Store) -> ssl.SSLContext:
    with _loading:
        return store()


if sys.platform != "win32":  # A child forked during a load would never get the lock.
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


def _bundle_variable() -> str | None:
    return next(filter(os.environ.get, _BUNDLE_VARIABLES), None)


def _stores() -> list[Store]:
    if variable := _bundle_variable():
        return [partial(_named_bundle, variable, os.environ[variable])]
    # The system's verifier comes last, as a sandbox on macOS cannot reach it.
    stores: list[Store] = [_certifi, _system]
    return [_linux_folder, *stores] if _has_linux_folder() else stores


@cache
def _has_linux_folder() -> bool:
    """Red Hat keeps only a bundle there, without the files named by hash that OpenSSL looks up."""
    is_there = sys.platform == "linux" and os.access(_LINUX_FOLDER, os.R_OK)
    return is_there and any(name.endswith(".0") for name in os.listdir(_LINUX_FOLDER))


@cache
def _linux_folder() -> ssl.SSLContext:
    """From a folder, OpenSSL reads only the CA that it needs. A bundle is parsed whole."""
    return _trusting(_LINUX_FOLDER)


@cache
def _certifi() -> ssl.SSLContext:
    import certifi

    return _trusting(certifi.where())


@cache
def _system() -> ssl.SSLContext:
    import truststore

    return _like_curl(truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))


@cache
def _named_bundle(variable: str, path: str) -> ssl.SSLContext:
    try:
        return _trusting(path)
    except OSError as error:
        raise WsearchError(
            "config",
            f"Cannot load CA certificates from {path} ({variable}): {error.strerror}.",
            f"Point {variable} at a PEM file, or unset it.",
        ) from None


def _trusting(path: str) -> ssl.SSLContext:
    """`path` is a PEM file, or one or more folders."""
    if any(map(os.path.isdir, path.split(os.pathsep))):
        return _like_curl(ssl.create_default_context(capath=path))
    return _like_curl(ssl.create_default_context(cafile=path))


def _like_curl(context: ssl.SSLContext) -> ssl.SSLContext:
    # From 3.13, Python demands extensions that many company CAs lack.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    # A company may hand out its intermediate CA alone.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context
