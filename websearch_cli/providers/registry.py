"""Every provider, with what must be known of it before its module is imported.

To add one, subclass `base.Provider` in a module named like it, with _ for -, and add a line to
`REGISTRY`. Its settings, completion and place in the docs' table follow from these.
"""

from typing import NamedTuple

from ..models.service import Role


class OwnSetting(NamedTuple):
    """A setting that only one provider has. Without `choices`, it is a switch."""

    name: str
    default: str | bool
    help: str
    choices: tuple[str, ...] = ()


class Listing(NamedTuple):
    class_name: str
    roles: tuple[Role, ...]
    # The variables that may hold its key, strongest first.
    key_variables: tuple[str, ...] = ()
    # Only a self-hosted provider has these, and its address enables it as a key does the others.
    url_variables: tuple[str, ...] = ()
    # The provider whose key, address and rate this one uses, if it has none of its own.
    shares_account_with: str | None = None
    # The provider finds their values in `account.options`.
    settings: tuple[OwnSetting, ...] = ()


_API = OwnSetting("api", "v2", "Which of Scavio's request forms to send", ("v2", "v1"))
_PRIVATE = OwnSetting("private", False, "Let a model use a token from the environment")

# The web providers are in their default order.
REGISTRY = {
    "searxng": Listing("Searxng", ("web",), url_variables=("SEARXNG_URL",)),
    "brave": Listing("Brave", ("web", "questions"), ("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY")),
    "scavio": Listing(
        "Scavio", ("web", "questions", "reader"), ("SCAVIO_API_KEY",), settings=(_API,)
    ),
    "serper": Listing("Serper", ("web", "questions"), ("SERPER_API_KEY",)),
    "tavily": Listing("Tavily", ("web", "reader"), ("TAVILY_API_KEY",)),
    "exa": Listing("Exa", ("web", "reader"), ("EXA_API_KEY",)),
    "keenable": Listing("Keenable", ("web", "reader"), ("KEENABLE_API_KEY",)),
    "github": Listing("Github", ("source",), ("GH_TOKEN", "GITHUB_TOKEN"), settings=(_PRIVATE,)),
    "github-repos": Listing("GithubRepos", ("source",), shares_account_with="github"),
    "sourcegraph": Listing("Sourcegraph", ("source",)),
    "stackoverflow": Listing("StackOverflow", ("source",), ("STACKEXCHANGE_KEY",)),
    "hackernews": Listing("HackerNews", ("source",)),
    "context7": Listing("Context7", ("source",), ("CONTEXT7_API_KEY",)),
}
# Asked, in this order, when the user has enabled nothing.
KEYLESS_DEFAULT = ("keenable", "tavily")


def with_role(role: Role) -> tuple[str, ...]:
    """Return the names of the providers that have this role."""
    return tuple(name for name, entry in REGISTRY.items() if role in entry.roles)


def account_name(provider: str) -> str:
    """Return the name under which a provider's settings are kept."""
    return REGISTRY[provider].shares_account_with or provider


def enabling_setting(provider: str) -> str:
    """Return the name of the setting that puts a web provider in the search order."""
    return f"{provider}.{'base_url' if REGISTRY[provider].url_variables else 'api_key'}"
