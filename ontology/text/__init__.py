"""Reading text: tokens, lemmas, purposes and segment counts, with no Django."""
