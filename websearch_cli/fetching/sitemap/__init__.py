"""Finding a site's pages, from its indexes or its links."""
