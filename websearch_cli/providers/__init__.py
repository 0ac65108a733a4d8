"""Search providers. Each file describes a request and reads a reply; none does I/O."""

from .base import Provider
from .brave import Brave
from .exa import Exa
from .keenable import Keenable
from .scavio import Scavio
from .searxng import Searxng
from .serper import Serper
from .sources import SOURCES
from .tavily import Tavily

# In default order.
PROVIDERS: dict[str, type[Provider]] = {
    provider.name: provider
    for provider in (
        Searxng,
        Brave,
        Scavio,
        Serper,
        Tavily,
        Exa,
        Keenable,
        *SOURCES,
    )
}
# Asked, in this order, when the user has enabled nothing.
KEYLESS_DEFAULT = (Keenable.name, Tavily.name)
