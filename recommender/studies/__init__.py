"""Live studies: which arm a traveller is in, and sitting the user test."""
