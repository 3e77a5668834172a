"""Fixtures for the tests that use the built program as a user would."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("GLASSFORGE_BUILD", ROOT / "build")).resolve()
sys.path.insert(0, str(BUILD / "python"))


class Program:
    """Runs glassforge in the test's own folder."""

    path = BUILD / "glassforge"

    def run(self, *args):
        return subprocess.run([self.path, *map(str, args)], capture_output=True, text=True)

    def start(self, *args):
        command = [self.path, *map(str, args)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def table(self, *args):
        """The result of a command that must succeed."""
        done = self.run(*args, "--format", "csv")
        assert done.returncode == 0, done.stderr
        return pd.read_csv(io.StringIO(done.stdout))

    def refused(self, *args):
        """The message of a command that must be refused as bad input."""
        done = self.run(*args)
        assert done.returncode == 2, done.stdout + done.stderr
        assert done.stdout == ""
        return done.stderr


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own working folder and cache, and cannot reach the network."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GLASSFORGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GLASSFORGE_MIRROR", "file:///no-mirror")


@pytest.fixture(scope="session")
def program():
    return Program()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("GLASSFORGE_SHARED", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the folder of public data is absent")
    return folder
