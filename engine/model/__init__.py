"""Variables, tables, evidence and constraints: validated once, then read-only."""
