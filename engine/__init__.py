"""Inference. Imports no plotting or interface library."""
