"""CA certificates, loaded once and only for HTTPS."""

import os
import ssl
import threading

from ..errors import WsearchError

_BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_DIR")
_contexts: dict[str, ssl.SSLContext] = {}
_loading = threading.Lock()


def _bundle() -> tuple[str, str]:
    for variable in _BUNDLE_VARIABLES:
        if path := os.environ.get(variable):
            return variable, path
    import certifi

    return "certifi", certifi.where()


def is_loaded() -> bool:
    return bool(_contexts)


def context() -> ssl.SSLContext:
    source, path = _bundle()
    with _loading:
        if path not in _contexts:
            try:
                _contexts[path] = (
                    ssl.create_default_context(capath=path)
                    if os.path.isdir(path)
                    else ssl.create_default_context(cafile=path)
                )
            except OSError as error:
                raise WsearchError(
                    "config",
                    f"Cannot load CA certificates from {path} ({source}): {error.strerror}.",
                    f"Point {source} at a PEM file, or unset it.",
                ) from None
        return _contexts[path]
