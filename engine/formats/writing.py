"""Writing a file so that a failure leaves what was there."""

import os
import shutil
import tempfile
from pathlib import Path

from bucketscope.engine.errors import InputError
from bucketscope.engine.formats.source import FilePath


def write_whole(path: FilePath, data: bytes) -> None:
    """Write beside the target, then rename over it, which either happens whole or not at all."""
    try:
        target = Path(path).expanduser().resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
            fresh = Path(folder, target.name)
            with fresh.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, fresh)
            fresh.replace(target)
    except OSError as fault:
        raise InputError(f"{os.fspath(path)}: cannot write the file ({fault.strerror or fault}).") from None
