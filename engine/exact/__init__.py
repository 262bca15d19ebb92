"""Dense and sparse bucket kernels, and the two passes over the bucket tree."""
