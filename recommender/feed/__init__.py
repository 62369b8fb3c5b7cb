"""The For you feed: live items ranked by a traveller's weights."""
