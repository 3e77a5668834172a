"""`energy` against LAMMPS and published answers."""

import gzip
import hashlib
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

LAMMPS_POTENTIALS = Path("/usr/share/lammps/potentials")
STRESSES = [f"stress_{part}_GPa" for part in ("xx", "yy", "zz", "xy", "xz", "yz")]
needs_lammps = pytest.mark.skipif(not shutil.which("lmp"), reason="lmp is not installed")


def elements_of(potential):
    lines = potential.read_text(errors="replace").splitlines()
    return [potential.name[:2]] if "." in lines[3] else lines[3].split()[1:]


def write_alloy(path, types, spacing, cells=(4, 3, 2), tilt=(0, 0, 0), masses=()):
    """A shaken bcc block of random types, thinner than twice any cutoff."""
    random = np.random.default_rng(1)
    corners = np.indices(cells).reshape(3, -1).T
    lengths = np.array(cells) * spacing
    edges = np.diag(lengths)
    edges[[1, 2, 2], [0, 0, 1]] = tilt
    fractions = (np.vstack([corners, corners + 0.5]) + 0.25) / cells
    positions = fractions @ edges + random.uniform(-0.07, 0.07, fractions.shape) * spacing
    kinds = random.permutation(np.arange(len(positions)) % types + 1)
    lines = ["alloy", "", f"{len(positions)} atoms", f"{types} atom types"]
    lines += [f"0 {length} {axis}lo {axis}hi" for length, axis in zip(lengths, "xyz", strict=True)]
    if any(tilt):
        lines.append("{} {} {} xy xz yz".format(*tilt))
    if masses:
        lines += ["", "Masses", ""] + [f"{i + 1} {mass}" for i, mass in enumerate(masses)]
    lines += ["", "Atoms # atomic", ""]
    lines += ["{} {} {} {} {}".format(i + 1, kinds[i], *p) for i, p in enumerate(positions)]
    Path(path).write_text("\n".join(lines) + "\n")


def forces_in(dump):
    lines = Path(dump).read_text().splitlines()
    assert lines[8] == "ITEM: ATOMS id type x y z fx fy fz"
    return np.loadtxt(lines[9:])[:, 5:]


def compare_with_lammps(program, cases):
    """Each case is a potential, the elements of types 1, 2, ..., and how to build the sample."""
    script = ""
    for n, (potential, elements, shape) in enumerate(cases):
        write_alloy(f"{n}.data", len(elements), **shape)
        style, names = "eam/fs" if potential.suffix == ".fs" else "eam/alloy", " ".join(elements)
        if potential.suffix == ".eam" and potential.parent == LAMMPS_POTENTIALS:
            style, names = "eam", ""
        script += f"""clear
            units metal
            read_data {n}.data
            pair_style {style}
            pair_coeff * * {potential} {names}
            neigh_modify one 10000
            thermo_style custom pe pxx pyy pzz pxy pxz pyz
            dump 1 all custom 1 {n}.dump id type x y z fx fy fz
            dump_modify 1 sort id format float %.17g
            run 0
            print "$(pe) $(pxx) $(pyy) $(pzz) $(pxy) $(pxz) $(pyz)" file {n}.txt
            """
    done = subprocess.run(["lmp", "-log", "none"], input=script, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout[-500:]

    for n, (potential, elements, _) in enumerate(cases):
        energy, *pressures = np.loadtxt(f"{n}.txt")
        stresses, forces = -np.array(pressures) / 1e4, forces_in(f"{n}.dump")
        for precision in ("double", "mixed"):
            found = program.table(
                *("energy", f"{n}.data", "--potential", potential, "--types", ",".join(elements)),
                *("--precision", precision, "--forces", "ours.dump", "--overwrite", "--threads", 1),
            ).iloc[0]
            errors = forces_in("ours.dump") - forces
            case = f"{potential.name} {precision}"
            if precision == "double":
                assert found.energy_eV == pytest.approx(energy, rel=1e-9), case
                assert np.abs(errors).max() < 1e-8, case
                # LAMMPS converts units with an older value of the electronvolt.
                assert list(found[STRESSES]) == pytest.approx(stresses, rel=1e-6, abs=1e-8), case
            else:
                assert found.energy_eV == pytest.approx(energy, abs=1e-4 * len(forces)), case
                assert np.linalg.norm(errors) < 1e-3 * np.linalg.norm(forces), case
                assert list(found[STRESSES]) == pytest.approx(stresses, abs=0.005), case


def debian_potential(name):
    if not LAMMPS_POTENTIALS.is_dir():
        pytest.skip("lammps-data is not installed")
    return LAMMPS_POTENTIALS / name


@needs_lammps
def test_every_potential_of_lammps_data(program):
    folder = debian_potential("")
    files = sorted([*folder.glob("*.eam.alloy"), *folder.glob("*.eam.fs"), *folder.glob("*.eam")])
    assert len(files) > 10
    compare_with_lammps(program, [(f, elements_of(f)[::-1], {"spacing": 3.1}) for f in files])


@needs_lammps
def test_every_public_potential(program, shared):
    files = sorted((shared / "data/potentials").iterdir())
    compare_with_lammps(program, [(f, elements_of(f)[::-1], {"spacing": 3.3}) for f in files])


@needs_lammps
def test_tilted_tiny_crowded_and_sparse_boxes(program):
    fs, alloy = debian_potential("NiAlH_jea.eam.fs"), debian_potential("CuNi.eam.alloy")
    shapes = [
        {"spacing": 3.0, "tilt": (2.0, -1.5, 1.0)},
        {"spacing": 3.0, "cells": (2, 1, 1)},
        {"spacing": 1.7},  # Beyond the embedding table.
        {"spacing": 5.5},
    ]
    cases = [(fs, ["H", "Ni", "Al"], shape) for shape in shapes]
    compare_with_lammps(program, cases + [(alloy, ["Cu", "Ni", "Cu"], shape) for shape in shapes])


def test_styles_that_look_like_ours_are_refused(program):
    write_alloy("a.data", 1, 3.1)
    for name, element in (("PdHHe.eam.he", "Pd"), ("FeCr.cdeam", "Fe"), ("AlCu.adp", "Al")):
        potential = debian_potential(name)
        message = program.refused("energy", "a.data", "--types", element, "--potential", potential)
        assert "only eam/alloy and eam/fs" in message


def test_zhou2004_agrees_with_the_file_that_lammps_ships(program):
    write_alloy("a.data", 2, 3.1)
    ours, theirs = (
        program.table(
            "energy", "a.data", "--types", "Ta,Cu", "--precision=double", "--potential", p
        )
        for p in ("zhou2004", debian_potential("CuTa.eam.alloy"))
    )
    # That file was tabulated in single precision.
    assert ours.energy_eV[0] == pytest.approx(theirs.energy_eV[0], rel=1e-5)


def test_published_energy_and_forces(program, shared):
    data = shared / "data"
    potential = data / "potentials/ZrCu.lammps.eam"
    found = program.table("energy", data / "structures/ZrCu.xyz", "--potential", potential)
    assert found.energy_eV[0] == pytest.approx(-4970.508, abs=0.01)

    dump = data / "structures/CuZr_glass_460_atoms_forces.lammps.dump.gz"
    potential = data / "potentials/ZrCu.onecolumn.eam.alloy"
    program.table(
        *("energy", dump, "--potential", potential, "--types", "Zr,Cu"),
        *("--precision", "double", "--forces", "f.dump"),
    )
    lines = gzip.decompress(dump.read_bytes()).decode().splitlines()
    expected = np.loadtxt(lines[9:], usecols=[lines[8].split().index(c) - 2 for c in ("id", "fx")])
    assert forces_in("f.dump")[:, 0] == pytest.approx(
        expected[expected[:, 0].argsort(), 1], abs=1e-4
    )


def test_types_are_matched_by_element_not_by_order(program):
    write_alloy("masses.data", 2, 3.2, masses=(91.22, 63.55))
    write_alloy("bare.data", 2, 3.2)
    common = ("--potential", debian_potential("CuZr_mm.eam.fs"))
    by_mass = program.table("energy", "masses.data", *common).energy_eV[0]
    assert program.table("energy", "bare.data", "--types", "Zr,Cu", *common).energy_eV[0] == by_mass
    assert program.table("energy", "bare.data", "--types", "Cu,Zr", *common).energy_eV[0] != by_mass
    assert "--types" in program.refused("energy", "bare.data", *common)


def test_without_a_potential_it_lists_those_that_fit(program):
    write_alloy("a.data", 2, 3.2, masses=(91.22, 63.55))
    message = program.refused("energy", "a.data")
    assert all(name in message for name in ("sheng-zr-cu", "mendelev-cu-zr", "zhou2004"))
    assert "sheng-pd-si" not in message
    assert "mixing rule" in program.run("energy", "a.data", "--potential", "zhou2004").stderr


def test_a_named_potential_is_downloaded_once(program, shared, tmp_path, monkeypatch):
    original = shared / "data/potentials/ZrCu.lammps.eam"
    sources = (shared / "data/sources.csv").read_text().splitlines()
    _, repository, commit, path, *_, checksum = next(
        line.split(",") for line in sources if line.startswith("potentials/ZrCu.lammps.eam")
    )
    assert hashlib.sha256(original.read_bytes()).hexdigest() == checksum
    mirrored = tmp_path / "mirror" / repository / commit / path
    mirrored.parent.mkdir(parents=True)
    shutil.copy(original, mirrored)
    command = ("energy", shared / "data/structures/ZrCu.xyz", "--potential", "sheng-zr-cu")
    assert "data fetch --from" in program.run(*command).stderr

    monkeypatch.setenv("GLASSFORGE_MIRROR", (tmp_path / "mirror").as_uri())
    assert program.table(*command).energy_eV[0] == pytest.approx(-4970.508, abs=0.01)
    mirrored.unlink()
    assert program.run(*command).returncode == 0


def test_minimising_saves_a_structure_without_forces(program):
    write_alloy("a.data", 2, 3.2, masses=(91.22, 63.55))
    common = ("--potential", "zhou2004")
    before = program.table("energy", "a.data", *common).iloc[0]
    program.table("energy", "a.data", *common, "--relax-box", "--save", "low.xyz.gz")
    after = program.table("energy", "low.xyz.gz", *common).iloc[0]
    assert after.energy_eV < before.energy_eV - 1
    assert after.largest_force_eV_per_A < 2e-3
    assert after[STRESSES[:3]].abs().max() < 2e-3
    assert "--overwrite" in program.refused("energy", "a.data", *common, "--save", "low.xyz.gz")
