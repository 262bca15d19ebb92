"""Mini-buckets, learned messages and bucket error."""
