"""The Agent Client Protocol, which Grok, Kimi and OpenCode speak."""
