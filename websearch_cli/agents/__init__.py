"""Ways in for agents besides the command: CALL markers, MCP and the skill."""
