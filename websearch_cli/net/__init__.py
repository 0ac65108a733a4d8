"""The only user of httpx: deadlines, retries, size limits, proxies and the address guard."""

from importlib import import_module

from .threads import BackgroundTask


def warm_up(url: str) -> None:
    """Do the slow set-up for a request now, so that it leaves the moment its turn comes."""
    from . import tls

    if url.startswith("https:") and not tls.is_loaded():
        BackgroundTask(tls.context)  # OpenSSL reads the certificates while Python imports httpx.
    import_module(".http", __name__).prepare(url)
