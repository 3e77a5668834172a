"""Times every command through the command line and through Python, at three sizes. One core.

    PYTHONPATH=build/python python bench/interfaces.py [--quick] [--data DATA] [COMMAND...]

The command line is timed as a whole process that prints CSV. Python is timed as the first call in
a new process, and its memory is what that call adds. Both read the same files. Needs GNU time.
"""

import argparse
import multiprocessing
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from workloads import ROOT, WORKLOADS, Workload

import glassforge

PROGRAM = Path(os.environ.get("GLASSFORGE_BUILD", ROOT / "build")).resolve() / "glassforge"
Cost = tuple[float, float]  # Seconds and megabytes.


def on_command_line(command: str, positional: Any, options: dict[str, Any]) -> Cost:
    words = command.split() + (positional if isinstance(positional, list) else [positional])
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        words.append(flag if value is True else f"{flag}={value}")
    started = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", PROGRAM, *filter(None, words), "--format=csv"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def in_python(command: str, positional: Any, options: dict[str, Any]) -> Cost:
    function = getattr(glassforge, command.replace(" ", "_"))
    held, started = peak_megabytes(), time.perf_counter()
    function(*([positional] if positional else []), **options, quiet=True)
    return time.perf_counter() - started, peak_megabytes() - held


def forget_results() -> None:
    subprocess.run(["rm", "-rf", "out"], check=True)


def measure(workload: Workload, size: int) -> tuple[Cost, Cost]:
    options = workload.arguments(size) | {"threads": 1}
    job = (workload.command, options.pop("", None), options)
    forget_results()
    shell = on_command_line(*job)
    forget_results()
    with multiprocessing.get_context("forkserver").Pool(1) as fresh:
        return shell, fresh.apply(in_python, job)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", help="only these, such as predict or 'study run'")
    parser.add_argument("--quick", action="store_true", help="only the smallest size")
    parser.add_argument("--data", type=Path, help="the folder of public data, for `data fetch`")
    args = parser.parse_args()
    workloads = list(WORKLOADS)
    if args.data:
        source = {"from_": args.data.resolve(), "overwrite": True}
        workloads.append(Workload("data fetch", "folder", (1,), lambda _: source))
    multiprocessing.set_forkserver_preload(["glassforge", "workloads"])

    print("| command | sizes | command line, s | MB | Python, s | MB |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["GLASSFORGE_CACHE"] = str(Path(scratch) / "cache")
        for workload in workloads:
            if args.commands and workload.command not in args.commands:
                continue
            sizes = workload.sizes[:1] if args.quick else workload.sizes
            costs = [measure(workload, size) for size in sizes]
            cells = [f"`{workload.command}`", " / ".join(f"{n:,}" for n in sizes)]
            cells[1] += f" {workload.unit}"
            for face in zip(*costs, strict=True):
                cells.append(" / ".join(f"{seconds:.2g}" for seconds, _ in face))
                cells.append(" / ".join(f"{megabytes:.0f}" for _, megabytes in face))
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
