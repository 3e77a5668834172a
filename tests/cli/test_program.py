"""What every command shares: help, formats, exit codes and the docs' examples."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHELL_BLOCK = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in MANUAL if SHELL_BLOCK.search(page.read_text())]


def test_every_command_has_help_with_an_example(program):
    from glassforge import _core

    for command in _core.commands():
        done = program.run(*command.name.split(), "--help")
        assert done.returncode == 0
        assert f"glassforge {command.name}" in done.stdout.partition("Example:")[2]


def test_the_version_is_the_cited_one(program, root):
    version = program.run("--version").stdout.split()[1]
    assert f"\nversion: {version}\n" in (root / "CITATION.cff").read_text()


def test_the_formats_hold_one_result(program):
    table = program.table("predict", "Cu50Zr50", "Pd40Ni40P20")
    rows = json.loads(program.run("predict", "Cu50Zr50", "Pd40Ni40P20", "--format", "json").stdout)
    assert [row["Tg_K"] for row in rows] == pytest.approx(table["Tg_K"].tolist(), rel=1e-12)
    lines = program.run("predict", "Cu50Zr50", "Pd40Ni40P20").stdout.splitlines()
    assert 0 < max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", "Cu50Zr50", "--threads", "two"], "'two' is not a whole number"),
        (["predict", "Cu50Zr50", "--basis", "mol"], "not one of at, wt, ratio"),
        (["predict", "Cu50Zr50", "--seed", "1", "--seed", "2"], "takes one value"),
        (["predict", "Cu50Zr50", "--colour"], "--colour"),
        (["train", "a.csv", "--output", "a", "--report", "./a"], "both output and report"),
        (["quench"], "formula is needed"),
        (["melt"], "melt"),
    ],
)
def test_bad_options_get_one_message(program, arguments, cause):
    message = program.refused(*arguments)
    assert cause in message
    assert message.count("\n") == 1


def test_output_that_cannot_be_written_is_a_failure(program):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [program.path, "predict", "CuZr"], stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 1
    assert b"No space left" in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_in_the_docs_run(program, root, page):
    shutil.copytree(root / "examples", "examples")
    script = "".join(SHELL_BLOCK.findall(page.read_text()))
    path = f"{program.path.parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", script],
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
