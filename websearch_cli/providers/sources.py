"""Sources: providers that search one site, and answer only when they are named."""

from .base import Provider
from .context7 import Context7
from .github import Github
from .github_repos import GithubRepos
from .hackernews import HackerNews
from .sourcegraph import Sourcegraph
from .stackoverflow import StackOverflow

SOURCES: tuple[type[Provider], ...] = (
    Github,
    GithubRepos,
    Sourcegraph,
    StackOverflow,
    HackerNews,
    Context7,
)
