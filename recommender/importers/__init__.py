"""Loading outside files into the catalogue."""
