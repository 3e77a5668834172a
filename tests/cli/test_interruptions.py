"""Killed, out of disk or started twice, a simulation still ends as an unbroken one does."""

import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

STUDY = """
potential = "zhou2004"
samples = 2
[composition]
Cu = [40, 60]
Zr = "balance"
[size]
atoms = 100
[quench]
melt_time_ps = 6
cooling_rate_K_per_s = 1e15
relax_time_ps = 1
[test]
temperature_K = 100
settle_time_ps = 1
strain_rate_per_s = 5e10
"""
RUN = "--potential zhou2004 --dump-every 250"
COMMANDS = {
    "quench": f"quench Cu50Zr50 {RUN} --atoms 200 --melt-time 4 --cooling-rate 4e14 --relax-time 1",
    "md": f"md GLASS {RUN} --ensemble npt --temperature 300 --steps 6000",
    "pull": f"pull GLASS {RUN} --temperature 300 --relax-time 2 --strain-rate 2e10",
    "study": "study run STUDY",
}


def content(folder):
    """Every file, strays included. A finished run's checkpoint tells how its lists were built."""
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in paths
        if path.name not in (".lock", "checkpoint")
    }


@pytest.fixture(scope="module", params=COMMANDS)
def unbroken(request, program, root, tmp_path_factory):
    """A command without its folder, what it leaves, and how many seconds it takes."""
    folder = tmp_path_factory.mktemp("unbroken")
    (folder / "study.toml").write_text(STUDY)
    files = {
        "GLASS": root / "tests/data/study-1/samples/0001/quench/final.data",
        "STUDY": folder / "study.toml",
    }
    command = [files.get(word, word) for word in COMMANDS[request.param].split()]
    command += ["--threads", 1, "--output"]
    start = time.monotonic()
    program.table(*command, folder / "out")
    return command, content(folder / "out"), time.monotonic() - start


def test_killed_again_and_again_it_ends_bit_for_bit(program, unbroken):
    command, expected, seconds = unbroken
    chance, kills = random.Random(1), 0
    while True:
        how = signal.SIGTERM if kills % 2 else signal.SIGKILL
        interval = 0 if how == signal.SIGKILL else 1000
        process = program.start(*command, "out", "--checkpoint-seconds", interval)
        try:
            process.communicate(timeout=chance.uniform(0.02, 0.12) * seconds * 1.2**kills)
            break
        except subprocess.TimeoutExpired:
            process.send_signal(how)
            process.communicate()
            assert process.returncode in (0, -how, 128 + how)
            kills += 1
        for name, text in content("out").items():
            if Path(name).name in ("final.data", "curve.csv", "trajectory.dump", "result.json"):
                assert text == expected[name], f"{name} is there, and is not the result"
    assert process.returncode == 0
    assert kills > 1
    assert content("out") == expected


@pytest.mark.parametrize("share", [0.002, 0.7])
def test_after_a_full_disk_it_ends_bit_for_bit(program, unbroken, share):
    command, expected, _ = unbroken
    room = int(share * max(map(len, expected.values())))

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    words = [program.path, *map(str, command), "out", "--checkpoint-seconds", "0"]
    full = subprocess.run(words, capture_output=True, text=True, preexec_fn=fill_disk)
    assert full.returncode == 1
    assert "cannot be written" in full.stderr
    assert not Path("out/final.data").exists()
    # A study stops at once, and blames no sample.
    assert not list(Path("out").glob("samples/*/result.json"))
    again = program.run(*command, "out")
    assert ("Resuming" in again.stderr) == (share > 0.5 and command[0] != "study")
    assert content("out") == expected


def test_of_runs_started_together_one_does_the_work(program, unbroken):
    command, expected, _ = unbroken
    runs = [program.start(*command, "out") for _ in range(3)]
    messages = [run.communicate()[1] for run in runs]
    assert any(run.returncode == 0 for run in runs)
    for run, message in zip(runs, messages, strict=True):
        assert run.returncode == 0 or (run.returncode == 2 and "another run is using" in message)
    assert content("out") == expected
