"""The project installs as users get it, and runs away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from numba.core.caching import UserProvidedCacheLocator

import bucketscope as bs
from bucketscope import engine
from bucketscope.engine.compiled import CACHE

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("apps", "engine", "sample_networks", "viz")

# What a user might do first. It needs both grammars, a sample, the kernels and the page's own files.
FIRST_USE = """
import json, sys
import bucketscope as bs
asia = bs.load("asia")
run = bs.infer(asia, constraints=["either = no"])
bs.explore(asia)
files = [module.__file__ for name, module in sys.modules.items() if name.partition(".")[0] == "bucketscope"]
print(json.dumps({"probability": 10**run.log10_z, "files": files}))
"""


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The working tree as a fresh git repository, so that no earlier build can hide a missing file."""
    copy = tmp_path_factory.mktemp("project")
    for folder in ("bucketscope", *FOLDERS):
        clutter = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(ROOT / folder, copy / folder, symlinks=True, ignore=clutter)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    git = ("git", "-C", copy, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    call(*git, "init")
    call(*git, "add", ".")
    call(*git, "commit", "--message", "Snapshot")
    return copy


@pytest.fixture(scope="module")
def expected_files(project):
    links = {f"{folder}/{name}" for folder in FOLDERS for name in files_under(project / folder)}
    own = {path.name for path in (project / "bucketscope").iterdir() if path.is_file()}
    return links | own


@pytest.fixture(scope="module")
def wheel(project, tmp_path_factory):
    """Built from the source distribution, which is thereby tested too."""
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--outdir", folder, project, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_and_claims_one_name(wheel, expected_files):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        claimed = archive.read(next(name for name in names if name.endswith("top_level.txt")))
    assert {name for name in names if ".dist-info/" not in name} == {
        f"bucketscope/{f}" for f in expected_files
    }
    assert claimed.split() == [b"bucketscope"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs_outside_the_checkout(source, project, wheel, expected_files, tmp_path):
    site = tmp_path / "site"
    requirement = wheel if source == "wheel" else f"git+{project.as_uri()}"
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", site, requirement)
    assert files_under(site / "bucketscope") == expected_files

    # Numba takes over the checkout's compiled kernels if their source is the same, which saves compiling.
    bs.infer(bs.load("asia"), constraints=["either = no"])
    cache, imported = tmp_path / "cache", Path(engine.__file__).parent
    for module in imported.rglob("__init__.py"):
        installed = site / "bucketscope" / "engine" / module.relative_to(imported)
        own, theirs = (UserProvidedCacheLocator.get_suitable_cache_subpath(m) for m in (module, installed))
        if Path(CACHE, own).exists():
            shutil.copytree(Path(CACHE, own), cache / theirs)

    # -S leaves out the editable install's hook, so the dependencies are found but the checkout is not.
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    environment = os.environ | {"PYTHONPATH": paths, "NUMBA_CACHE_DIR": str(cache)}
    output = call(sys.executable, "-S", "-c", FIRST_USE, cwd=tmp_path, env=environment)
    result = json.loads(output)
    assert result["probability"] == pytest.approx(0.935172)
    assert [file for file in result["files"] if not Path(file).is_relative_to(site)] == []


def test_compiled_kernels_are_kept_outside_the_package():
    from bucketscope.engine.exact.solve import solve

    assert Path(solve.stats.cache_path).is_relative_to(CACHE)
    assert not Path(CACHE).is_relative_to(ROOT / "engine")


def test_importing_is_light():
    loaded = call(sys.executable, "-c", "import sys, bucketscope; print(*sys.modules)").split()
    assert {"bokeh", "lark", "networkx", "pandas", "panel"}.isdisjoint(loaded)
