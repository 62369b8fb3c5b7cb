"""Kinds of place, their features, the places themselves, and finding those nearby."""
