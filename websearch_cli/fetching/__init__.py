"""Reading pages, for `fetch` and for `search --content`."""
