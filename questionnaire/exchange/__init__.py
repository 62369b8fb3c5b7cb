"""Responses as tables, one row for each purpose."""
