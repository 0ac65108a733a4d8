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
_WEB: tuple[type[Provider], ...] = (Searxng, Brave, Scavio, Serper, Tavily, Exa, Keenable)
PROVIDERS = {provider.name: provider for provider in (*_WEB, *SOURCES)}
# Asked, in this order, when the user has enabled nothing.
KEYLESS_DEFAULT = (Keenable.name, Tavily.name)
