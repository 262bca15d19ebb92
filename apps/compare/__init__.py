"""The Compare screen and its three views."""
