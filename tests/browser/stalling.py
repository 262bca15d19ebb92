"""A stand-in for `infer` that is slow on demand."""

import time

import bucketscope as bs

stopped_files = {}


def infer(network, evidence=None, progress=None, **arguments):
    """On a network in `stopped_files`, observing `smoke` never ends; any cancel leaves that file."""
    try:
        while network in stopped_files and "smoke" in (evidence or {}):
            progress.enter("eliminating")
            time.sleep(0.01)
        return bs.infer(network, evidence, progress=progress, **arguments)
    except bs.Cancelled:
        if network in stopped_files:
            stopped_files[network].touch()
        raise
