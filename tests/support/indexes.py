"""Site index files, in the shapes that their generators write."""

import zlib

INVENTORY_HEADER = (
    b"# Sphinx inventory version 2\n# Project: Example\n# Version: 1\n"
    b"# The remainder of this file is compressed using zlib.\n"
)


def inventory(*lines):
    return INVENTORY_HEADER + zlib.compress("".join(f"{line}\n" for line in lines).encode())


def sitemap(*urls, root="urlset", item="url"):
    items = "".join(f"<{item}><loc>{url}</loc></{item}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?><{root} xmlns="{namespace}">{items}</{root}>'.encode()


def sitemap_index(*urls):
    return sitemap(*urls, root="sitemapindex", item="sitemap")
