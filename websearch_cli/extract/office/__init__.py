"""Word, PowerPoint, Excel and EPUB files, which are all zip archives of XML."""
