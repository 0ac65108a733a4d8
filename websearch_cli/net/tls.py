"""The certificates to trust: a bundle named in the environment, else the operating system's."""

import os
import ssl
import sys
import threading

from ..errors import WsearchError

_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_DIR")
_contexts: dict[str, ssl.SSLContext] = {}
_loading = threading.Lock()


def is_loaded() -> bool:
    return bool(_contexts)


def context() -> ssl.SSLContext:
    """Return the TLS context, loading its certificates on first use."""
    variable = next(filter(os.environ.get, _BUNDLE_VARIABLES), "")
    path = os.environ.get(variable, "")
    with _loading:
        if path not in _contexts:
            _contexts[path] = _from_bundle(variable, path) if path else _from_system()
        return _contexts[path]


def _from_bundle(variable: str, path: str) -> ssl.SSLContext:
    try:
        if os.path.isdir(path):
            return ssl.create_default_context(capath=path)
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        raise WsearchError(
            "config",
            f"Cannot load CA certificates from {path} ({variable}): {error.strerror}.",
            f"Point {variable} at a PEM file, or unset it.",
        ) from None


def _from_system() -> ssl.SSLContext:
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # The very file that truststore would use, but it would read it for each connection.
        return ssl.create_default_context()
    import certifi
    import truststore

    system = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    system.load_verify_locations(certifi.where())  # A slim container has no store of its own.
    return system
