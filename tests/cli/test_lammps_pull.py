"""The tensile test of docs/lammps.md, shortened, and the slips that its files invite."""

import shutil
import subprocess
from pathlib import Path

import ase.io
import numpy as np
import pytest
from ase.neighborlist import neighbor_list

POTENTIAL = Path("/usr/share/lammps/potentials/CuZr_mm.eam.fs")


@pytest.fixture(scope="module")
def job(tmp_path_factory, root):
    if not shutil.which("lmp") or not POTENTIAL.exists():
        pytest.skip("LAMMPS or its potentials are absent")
    folder = tmp_path_factory.mktemp("job")
    for path in (POTENTIAL, root / "examples/glass.data"):
        shutil.copy(path, folder)
    script = (root / "examples/tensile.lmp").read_text() + "write_restart end.restart\n"
    command = ["lmp", "-var", "steps", "200", "-log", "tensile.log", "-screen", "none"]
    subprocess.run(command, input=script, text=True, cwd=folder, check=True)
    return folder


def test_the_log_gives_its_curve(program, job):
    lines = (job / "tensile.log").read_text().splitlines()
    header = [line.split()[:2] for line in lines].index(["Step", "Pxx"])
    _, pxx, lx, ly, lz = np.loadtxt(lines[header + 1 : header + 202]).T
    strain, stress = lx / lx[0] - 1, -pxx / 1e4
    sides = (ly / ly[0] + lz / lz[0]) / 2
    row = program.table("curve", job / "tensile.log", "--fit-window", "0:0.0205").iloc[0]
    assert row.youngs_modulus_GPa == pytest.approx(np.polyfit(strain[:21], stress[:21], 1)[0])
    assert row.poisson_ratio == pytest.approx(-np.polyfit(strain[:21], sides[:21], 1)[0])
    assert row.flow_stress_GPa == pytest.approx(stress[150:].mean(), rel=0.01)


def mean_shear_strain(before, after, cutoff):
    i, j, old = neighbor_list("ijD", before, cutoff)
    new = after.positions[j] - after.positions[i]
    new -= after.cell.lengths() * np.round(new / after.cell.lengths())
    spread, mapped = np.zeros((2, len(before), 3, 3))
    np.add.at(spread, i, old[:, :, None] * old[:, None])
    np.add.at(mapped, i, new[:, :, None] * old[:, None])
    gradient = mapped @ np.linalg.inv(spread)
    principal = np.linalg.eigvalsh(gradient.transpose(0, 2, 1) @ gradient / 2)
    return np.sqrt(1.5 * principal.var(axis=1)).mean()


def test_the_dump_gives_the_strain_of_box_and_atoms(program, job):
    dump = job / "tensile.dump"
    options = ["--reference", dump, "--cutoff", 3.8, "--table", "frames", "--report", "page.html"]
    table = program.table("structure", dump, "--frames", "1::5", *options)
    assert list(table.box_strain_x) == pytest.approx([0, 0.1, 0.2])
    frames = ase.io.read(dump, "::10", format="lammps-dump-text")
    assert table.shear_strain[2] == pytest.approx(mean_shear_strain(*frames, 3.8))
    page = Path("page.html").read_text()
    assert "Local shear strain at the end" in page
    assert "Strain along x" in page
    assert "melt" not in page[page.index('id="report-data"') :].partition("</script>")[0]


def test_a_file_given_to_the_wrong_command_names_the_right_one(program, job):
    assert "`curve`" in program.refused("structure", job / "tensile.log")
    assert "write_data" in program.refused("structure", job / "end.restart")
    for name in ("tensile.dump", "glass.data"):
        assert "`structure`" in program.refused("curve", job / name)


def test_lone_carriage_returns_are_named_after_a_comment_too(program, root):
    text = "# a glass\n" + (root / "examples/glass.data").read_text()
    Path("old.data").write_bytes(text.replace("\n", "\r").encode())
    assert "carriage returns" in program.refused("structure", "old.data")
