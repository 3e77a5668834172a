"""The folders in tests/data were left by the first release, and must go on opening."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

GLASS = "study-1/samples/0001/quench/final.data"
QUENCH = "quench Cu50Zr50 --atoms 64 --melt-time 6 --cooling-rate 1e15 --relax-time 1"
MD = f"md {GLASS} --ensemble npt --temperature 100 --steps 200"


@pytest.fixture(autouse=True)
def stored(isolated, root):
    for name in ["run-1", "study-1"]:
        shutil.copytree(root / "tests/data" / name, name)


def test_an_unfinished_run_goes_on_from_its_checkpoint(program):
    before = pd.read_csv("run-1/quench/thermo.csv")
    done = program.run(*QUENCH.split(), "--potential", "zhou2004", "--output", "run-1/quench")
    assert done.returncode == 0 and "Resuming run-1/quench at step" in done.stderr
    after = pd.read_csv("run-1/quench/thermo.csv")
    assert len(after) > len(before)
    pd.testing.assert_frame_equal(after.head(len(before))[before.columns], before)


def test_a_finished_run_gives_its_results_again(program):
    record = json.loads(Path("run-1/md/run.json").read_text())
    command = [*MD.split(), "--potential", "zhou2004", "--output", "run-1/md"]
    assert "already holds this run" in program.run(*command).stderr
    row = program.table(*command).iloc[0]
    assert {name: row[name] for name in record["results"]} == pytest.approx(record["results"])

    Path("run-1/md/run.json").write_text(json.dumps(record | {"format": 99}))
    assert "from a later glassforge" in program.refused(*command, "--overwrite")


def test_a_study_is_read_reported_and_finished(program):
    stored = pd.read_csv("study-1/samples.csv")
    assert list(stored["status"]) == ["done", "pending"]
    samples = program.table("study", "status", "study-1", "--table", "samples")
    pd.testing.assert_frame_equal(samples[stored.columns], stored)
    assert 0 < samples["fraction_done"][1] < 1
    assert len(program.table("study", "report", "study-1", "--table", "mean_curve")) > 0

    # A study would start a pull again in silence if it could not resume it, so `pull` tries first.
    settings = json.loads(Path("study-1/samples/0002/pull/run.json").read_text())["settings"]
    shutil.copytree("study-1/samples/0002/pull", "pull")
    pull = "pull study-1/samples/0002/quench/final.data --potential zhou2004 --temperature 100"
    pull += " --relax-time 1 --strain-rate 1e10 --max-strain 0.025 --output pull"
    assert "Resuming" in program.run(*pull.split(), "--seed", settings["seed"]).stderr

    finished = program.table("study", "run", "study-1/plan.toml", "--output", "study-1")
    assert list(finished["status"]) == ["done", "done"]
    assert finished["youngs_modulus_GPa"][0] == stored["youngs_modulus_GPa"][0]
    curve = Path("study-1/samples/0002/pull/curve.csv").read_text()
    assert curve == Path("pull/curve.csv").read_text()
