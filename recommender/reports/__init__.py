"""What travellers say is wrong with a place, and what an operator makes of it."""
