"""What has a picture in a notebook."""


class Displayed:
    """The engine draws nothing, so `bucketscope/__init__.py` gives this the methods that a notebook calls."""
