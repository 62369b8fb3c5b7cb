"""Tokens, lemmas, purposes and segment counts, with no database."""
