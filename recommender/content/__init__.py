"""What the feed is made of: domains, sources and items, and how items are stored and expire."""
