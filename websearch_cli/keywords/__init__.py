"""Reading keyword lists."""
