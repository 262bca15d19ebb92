"""Elimination orders, bucket trees and their sizes. Allocates no table."""
