"""A stand-in for `sweep` that tells when it has stopped."""

import bucketscope as bs

stopped_files = {}


def sweep(network, *arguments, **options):
    try:
        return bs.sweep(network, *arguments, **options)
    except bs.Cancelled:
        if network in stopped_files:
            stopped_files[network].touch()
        raise
