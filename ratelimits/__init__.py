"""Rate limits that hold across workers and machines, for every app."""
