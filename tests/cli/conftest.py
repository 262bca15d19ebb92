import shlex

import pytest

from bucketscope.apps.cli.main import main


@pytest.fixture
def call(capsys):
    def call(line):
        code = main(shlex.split(line))
        return code, *capsys.readouterr()

    return call
