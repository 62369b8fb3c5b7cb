"""The Trip tab: plans, travel bags, travel notes and their saved copy."""
