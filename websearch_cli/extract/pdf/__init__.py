"""PDF files, through PDFium. `file` starts a `worker` process, where all the rest runs."""

# With this exit code, the worker's output is an error as JSON, not a document.
REFUSED = 3
