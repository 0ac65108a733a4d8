"""Every provider, with what must be known of it before its module is imported.

A search imports only the providers that it asks, which keeps start-up short.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..models.service import Role

if TYPE_CHECKING:
    from .base import Provider


class Entry(NamedTuple):
    # Its module is named like the provider, with _ for -.
    class_name: str
    roles: tuple[Role, ...]
    key_variables: tuple[str, ...] = ()
    # Only a self-hosted provider has these, and its address enables it as a key does the others.
    url_variables: tuple[str, ...] = ()
    # The provider whose key, address and rate this one uses, if it has none of its own.
    shares_account_with: str | None = None


# The web providers are in their default order.
REGISTRY = {
    "searxng": Entry("Searxng", ("web",), url_variables=("SEARXNG_URL",)),
    "brave": Entry("Brave", ("web", "questions"), ("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY")),
    "scavio": Entry("Scavio", ("web", "questions", "reader"), ("SCAVIO_API_KEY",)),
    "serper": Entry("Serper", ("web", "questions"), ("SERPER_API_KEY",)),
    "tavily": Entry("Tavily", ("web", "reader"), ("TAVILY_API_KEY",)),
    "exa": Entry("Exa", ("web", "reader"), ("EXA_API_KEY",)),
    "keenable": Entry("Keenable", ("web", "reader"), ("KEENABLE_API_KEY",)),
    "github": Entry("Github", ("source",), ("GITHUB_TOKEN", "GH_TOKEN")),
    "github-repos": Entry("GithubRepos", ("source",), ("GITHUB_TOKEN", "GH_TOKEN"), (), "github"),
    "sourcegraph": Entry("Sourcegraph", ("source",)),
    "stackoverflow": Entry("StackOverflow", ("source",), ("STACKEXCHANGE_KEY",)),
    "hackernews": Entry("HackerNews", ("source",)),
    "context7": Entry("Context7", ("source",), ("CONTEXT7_API_KEY",)),
}
# Asked, in this order, when the user has enabled nothing.
KEYLESS_DEFAULT = ("keenable", "tavily")


def with_role(role: Role) -> tuple[str, ...]:
    """Return the names of the providers that have this role."""
    return tuple(name for name, entry in REGISTRY.items() if role in entry.roles)


class _ProviderClasses(Mapping[str, "type[Provider]"]):
    def __getitem__(self, name: str) -> "type[Provider]":
        class_name = REGISTRY[name].class_name
        module = import_module(f".{name.replace('-', '_')}", __package__)
        provider: type[Provider] = getattr(module, class_name)
        return provider

    def __iter__(self) -> Iterator[str]:
        return iter(REGISTRY)

    def __len__(self) -> int:
        return len(REGISTRY)


PROVIDERS = _ProviderClasses()
