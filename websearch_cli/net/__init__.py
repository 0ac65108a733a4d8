"""The only user of httpx: deadlines, retries, size limits, proxies and the address guard."""

from importlib import import_module

from .deadline import Task


def warm_up(url: str) -> None:
    """Do the slow set-up for a request now, so that it leaves the moment its turn comes."""
    from . import tls

    if url.startswith("https:") and not tls.is_loaded():
        Task(tls.context)  # OpenSSL reads the certificates while Python imports httpx.
    import_module(".client", __name__).prepare(url)
