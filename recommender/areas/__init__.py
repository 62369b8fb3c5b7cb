"""The map in coarse squares: which were loaded from OpenStreetMap, and how well each is covered."""
