"""Choosing moves from a view, and playing whole games."""
