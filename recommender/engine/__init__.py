"""Critique-based recommendation on arrays: no Django, no clock, no global randomness."""
