"""The pages of a conversation. Each parses, calls and renders."""
