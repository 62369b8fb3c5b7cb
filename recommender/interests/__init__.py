"""What travellers say and do, and the interests that are learned from it."""
