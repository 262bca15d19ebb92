"""Generalised arc consistency, with the reason for each removal."""
