"""Feeds, TV listings, subscription lists and tables of items, read into plain records."""
