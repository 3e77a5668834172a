"""`train` and `data fetch` when they are killed, run out of room, or run twice at once."""

import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest


def files(folder, hidden=True):
    found = Path(folder).rglob("*" if hidden else "[!.]*")
    return {str(path.relative_to(folder)): path.read_bytes() for path in found if path.is_file()}


@pytest.fixture(params=["train", "fetch"])
def job(request, program, root, monkeypatch):
    """A command that writes only under out/, what it leaves there, and how long it takes."""
    monkeypatch.setenv("GLASSFORGE_CACHE", "out/cache")
    if request.param == "train":
        command = ("train", root / "examples/measurements.csv", "--threads", 1)
    else:
        command = ("data", "fetch", "--from", request.getfixturevalue("shared") / "data")
    command += ("--output", "out/result")
    started = time.monotonic()
    program.table(*command)
    seconds, whole = time.monotonic() - started, files("out")
    shutil.rmtree("out")
    return command, whole, seconds


def test_a_killed_run_leaves_whole_files_and_the_next_one_tidies_up(program, job):
    command, whole, seconds = job
    moments, kept, stopped = random.Random(1), {}, 0
    for stop in [signal.SIGKILL, signal.SIGTERM] * 3:
        run = program.start(*command, "--overwrite")
        time.sleep(moments.uniform(0, seconds))
        run.send_signal(stop)
        run.communicate()
        assert run.returncode in (0, -stop, 128 + stop)
        stopped += run.returncode != 0
        before, kept = kept, files("out", hidden=False)
        assert before.keys() <= kept.keys()
        assert [name for name in kept if kept[name] != whole[name]] == []
    assert stopped > 0
    program.table(*command, "--overwrite")
    assert files("out") == whole


def test_a_full_disk_keeps_the_earlier_result(program, job):
    command, whole, _ = job
    program.table(*command)
    full = subprocess.run(
        [program.path, *map(str, command), "--overwrite", "--seed", "2"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)),
    )
    assert full.returncode == 1 and "cannot be written" in full.stderr
    assert files("out") == whole


def test_of_two_runs_with_one_output_the_second_is_refused(program, job):
    command, whole, _ = job
    runs = [program.start(*command) for _ in range(2)]
    messages = "".join(run.communicate()[1] for run in runs)
    assert sorted(run.returncode for run in runs) == [0, 2]
    assert "another run is writing" in messages or "already exists" in messages
    assert files("out") == whole


def test_runs_with_their_own_outputs_share_a_folder_and_a_cache(program, job):
    command, whole, _ = job
    runs = [program.start(*command[:-1], output) for output in ("out/result", "out/other")]
    messages = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], messages
    assert files("out") == {**whole, "other": whole["result"]}


def test_a_draft_is_removed_only_once_its_writer_is_dead(program):
    def drafts():
        return list(Path().glob(".long.csv.draft-*"))

    short = ("screen", "--count", 10, "--output", "short.csv", "--overwrite")
    run = program.start("screen", "--count", 1e9, "--threads", 1, "--output", "long.csv")
    try:
        while not drafts():
            assert run.poll() is None
            time.sleep(0.01)
        program.table(*short)
        assert "another run" in program.refused("screen", "--output", "long.csv", "--overwrite")
    finally:
        run.kill()
        run.communicate()
    assert len(drafts()) == 1 and not Path("long.csv").exists()
    program.table(*short)
    assert drafts() == []
