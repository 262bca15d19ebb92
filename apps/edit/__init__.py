"""Building and changing a Bayesian network in the app."""
