"""Rules for passwords, keys and tokens."""
