from pathlib import Path

import pytest

# Reference files from other tools are not ours to ship. They lie beside the checkout, if anywhere.
SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference files in ../shared are absent")
    return SHARED
