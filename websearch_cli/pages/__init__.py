"""Reading web pages: download, Markdown and passages."""
