"""The rule language: text to a syntax tree, to a formula over one network, to 0/1 tables."""
