"""Rules for personal data."""
