"""Search providers and sources. Each file builds requests and parses replies; none does I/O."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from .base import Provider
from .registry import REGISTRY


class _ProviderClasses(Mapping[str, type[Provider]]):
    """Imports a provider's module when it is asked for, which keeps start-up short."""

    def __getitem__(self, name: str) -> type[Provider]:
        class_name = REGISTRY[name].class_name
        module = import_module(f".{name.replace('-', '_')}", __package__)
        provider: type[Provider] = vars(module)[class_name]
        return provider

    def __iter__(self) -> Iterator[str]:
        return iter(REGISTRY)

    def __len__(self) -> int:
        return len(REGISTRY)


PROVIDERS = _ProviderClasses()
