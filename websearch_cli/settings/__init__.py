"""Settings: one typed table, read from flags, the environment and config.toml."""
