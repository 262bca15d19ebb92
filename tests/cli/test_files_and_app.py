import re
import shlex
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.formats.examples import GARDEN_DNE, GARDEN_UAI


@pytest.fixture(autouse=True)
def garden(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"g.uai": GARDEN_UAI, "g.dne": GARDEN_DNE, "g.evid": "1 0 1"}.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "given", ["g.uai -e g.evid", "g.uai --evidence-file g.evid", "g.dne --stored-evidence"]
)
def test_pr(call, given):
    code, out, _ = call(f"infer {given} --task PR")
    heading, number = out.splitlines()
    assert (code, heading, 10 ** float(number)) == (0, "PR", pytest.approx(0.25))


def test_mar(call):
    assert call("infer g.uai -e g.evid -o g.uai.MAR") == (0, "", "")
    heading, numbers = Path("g.uai.MAR").read_text().splitlines()
    expected = [3, 2, 0, 1, 3, 0.5, 0.375, 0.125, 2, 0.5, 0.5]
    assert (heading, list(map(float, numbers.split()))) == ("MAR", pytest.approx(expected))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("infer g.uai -o g.txt", "--task PR"),
        ("infer g.uai --task MAR -q 1", "--query"),
        ("infer g.uai -e absent.evid", "absent.evid"),
        ("asai", "Did you mean 'asia'"),
        ("asia -c 'lung = maybe'", "maybe"),
        ("asia --port 70000", "65535"),
    ],
)
def test_an_error_is_one_line(call, line, message):
    code, out, error = call(line)
    assert (code, out, error.count("\n")) == (2, "", 1) and message in error


def test_a_port_in_use(call):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, error = call(f"asia --no-browser --port {taken.getsockname()[1]}")
    assert code == 2 and "Try another --port" in error


def test_the_app_is_served_with_a_session_per_visitor():
    command = [Path(sys.executable).with_name("bucketscope"), *shlex.split("g.dne --port 0 --no-browser")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://localhost:\d+/", process.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            pages = [direct.open(address, timeout=60).read().decode() for _ in range(2)]
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=20) == 0
        finally:
            process.kill()
    assert all("<title>bucketscope</title>" in page for page in pages)
    assert len({re.search(r'"token":"([^"]+)"', page)[1] for page in pages}) == 2
