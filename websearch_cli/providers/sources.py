"""Sources: providers that search one site, and answer only when they are named."""

from .base import Provider

SOURCES: tuple[type[Provider], ...] = ()
