"""The one way out: address guard, cache, pacing, budget and retries."""
