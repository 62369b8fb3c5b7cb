"""The conversation, its pages, and the case base."""
