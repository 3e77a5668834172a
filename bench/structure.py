"""Times `glassforge structure` against freud, and shows how it scales with threads and frames.

    pip install freud-analysis ase
    python bench/structure.py DATA_FOLDER [--quick]

glassforge is timed as a whole command, from start-up and reading to its printed table. freud is
timed on positions that are already in memory. Each time is the best of three.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ase.io
import freud
from ase import Atoms

RANGE_A, BINS = 10, 500
# A child's peak starts at its parent's size, so the parent must be small.
PEAK_MEMORY = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)[2][2])
"""


def best_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


class Bench:
    def __init__(self, program: Path, folder: Path, repeats: int) -> None:
        self.program, self.file, self.repeats = program, folder / "sample.xyz", repeats

    def write(self, sample: Atoms, frames: int = 1) -> None:
        sample.write(self.file, columns=["symbols", "positions"])
        self.file.write_text(self.file.read_text() * frames)

    def command(self, table: str, threads: int) -> list[str]:
        options = f"--table {table} --threads {threads} --format csv"
        return [str(self.program), "structure", str(self.file), *options.split()]

    def seconds(self, table: str, threads: int = 1) -> float:
        run = partial(subprocess.run, self.command(table, threads), capture_output=True, check=True)
        return best_seconds(run, self.repeats)

    def against_freud(self, sample: Atoms) -> None:
        self.write(sample)
        box = freud.Box.from_matrix(sample.cell.T)
        system = (box, box.wrap(sample.positions))
        peers = {
            "voronoi": lambda: freud.locality.Voronoi().compute(system),
            "rdf": lambda: freud.density.RDF(BINS, RANGE_A).compute(system),
        }
        for table, peer in peers.items():
            ours, theirs = self.seconds(table), best_seconds(peer, self.repeats)
            print(f"{table:8} {len(sample):8} {ours:14.3f} {theirs:9.3f} {theirs / ours:6.1f}")

    def scaling(self, sample: Atoms, frames: int) -> None:
        self.write(sample, frames)
        one, two = self.seconds("summary"), self.seconds("summary", threads=2)
        measure = [sys.executable, "-S", "-c", PEAK_MEMORY, *self.command("summary", 1)]
        megabytes = int(subprocess.check_output(measure)) / 1024
        each = 1e6 * one / len(sample) / frames
        print(f"{len(sample):8} {frames:7} {each:10.2f} {one / two:12.2f} {megabytes:8.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds reference/cu50_300.data")
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parents[1] / "build/glassforge"
    )
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    freud.parallel.set_num_threads(1)
    glass = Atoms(ase.io.read(arguments.data / "reference/cu50_300.data", format="lammps-data"))
    glass.wrap()
    usual, large = glass.repeat((2, 2, 4)), glass.repeat((3, 5, 7))

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.program, Path(folder), 1 if arguments.quick else 3)
        print("one core    atoms  glassforge, s  freud, s  ratio")
        for sample in [usual] if arguments.quick else [usual, large]:
            bench.against_freud(sample)
        print("\nThe summary table")
        print("   atoms  frames  us / atom  two threads  peak MB")
        cases = [(glass, 10), (glass, 100), (usual, 1)] + ([] if arguments.quick else [(large, 1)])
        for sample, frames in cases:
            bench.scaling(sample, frames)


if __name__ == "__main__":
    main()
