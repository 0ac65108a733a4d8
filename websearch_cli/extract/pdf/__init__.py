"""PDF to a `Document`: pages, bookmarks, form fields and marks on the text."""
