"""Running many requests as one job, and the files that hold its results."""
