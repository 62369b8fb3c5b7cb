"""What a traveller keeps for a trip: the plan, the travel bag and the travel notes."""
