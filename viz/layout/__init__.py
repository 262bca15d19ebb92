"""Where things go: cards, edges, constraint squares and the bucket tree's rows. y grows downwards."""
