"""Readers and writers for network files."""
