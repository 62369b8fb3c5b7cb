"""Measurements of the product beside its baselines."""
