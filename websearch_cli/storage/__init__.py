"""The only user of SQLite files: the cache, pacing and the ledger."""
