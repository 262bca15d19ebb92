"""The Panel application: session state, viewers and background jobs."""
