"""A stand-in for `infer` that is slow on demand."""

import time

import bucketscope as bs

stopped_files = {}


def infer(network, evidence=None, progress=None, **arguments):
    """On a network in `stopped_files`, observing `smoke` takes until cancelled, and then leaves that file."""
    try:
        while network in stopped_files and "smoke" in (evidence or {}):
            progress.enter("eliminating")
            time.sleep(0.01)
    except bs.Cancelled:
        stopped_files[network].touch()
        raise
    return bs.infer(network, evidence, progress=progress, **arguments)
