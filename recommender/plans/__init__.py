"""What a traveller keeps for a trip: so far, the travel notes."""
