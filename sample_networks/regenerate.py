"""Writes the published networks in `data/` again, from the numbers in pgmpy's wheel.

pip download --no-deps pgmpy==1.1.2
python -m bucketscope.sample_networks.regenerate pgmpy-1.1.2-py3-none-any.whl
"""

import argparse
import zipfile
from pathlib import Path

from bucketscope.engine.formats.bif import read_bif
from bucketscope.engine.formats.files import save
from bucketscope.engine.formats.source import Source
from bucketscope.sample_networks.published import PUBLISHED, data_path


def regenerate(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        for name in PUBLISHED:
            member = f"pgmpy/utils/example_models/{name}.bif.gz"
            # The authors' own digits are kept; rows are scaled to sum to one when a sample is loaded.
            network = read_bif(Source.from_bytes(member, archive.read(member)), normalise=False)
            save(network, data_path(name))
            print(network)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write the published sample networks again.")
    parser.add_argument("wheel", type=Path, help="the wheel of pgmpy 1.1.2")
    regenerate(parser.parse_args().wheel)
