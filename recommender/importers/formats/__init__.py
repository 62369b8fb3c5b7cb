"""Readers that turn files into plain records, with no Django."""
