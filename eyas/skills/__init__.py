"""Skills: instructions in Markdown files, which a conversation takes up when they match."""
