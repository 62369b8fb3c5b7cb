"""The For you page, and the saved items."""
