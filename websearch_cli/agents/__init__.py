"""Ways in for agents: tool definitions and calls, CALL markers, MCP and the skill."""
