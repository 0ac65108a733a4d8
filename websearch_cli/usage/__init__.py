"""What `usage` and `config check` report."""
