"""`structure` against LAMMPS, ASE, SciPy and OVITO's published counts."""

import gzip
import shutil
import subprocess
import sys
from pathlib import Path

import ase.build
import ase.io
import numpy as np
import pandas as pd
import pytest
from ase.neighborlist import neighbor_list
from scipy.spatial import ConvexHull, Voronoi

# A Lennard-Jones mixture with a metal's lengths: a crystal that melts in a tilted box.
MELT = """
units metal
lattice fcc 3.9
region box prism 0 4 0 4 0 4 1 0 -1
create_box 2 box
create_atoms 1 box
set type 1 type/ratio 2 0.4 7
mass 1 63.546
mass 2 91.224
pair_style lj/cut 6
pair_coeff * * 0.1 2.4
velocity all create 5000 1
timestep 0.004
fix 1 all nve
compute msd all msd com yes
compute rdf all rdf 50 1 1 1 2
dump 1 all custom 50 melt.dump id type x y z ix iy iz
dump 2 all atom 50 scaled.dump
dump_modify 1 format float %.12g
variable msd equal c_msd[4]
fix 2 all print 500 "${msd}" file msd.txt
fix 3 all ave/time 500 1 500 c_rdf[*] file rdf.txt mode vector
run 500
write_data melt.data
"""

# A child's peak starts at its parent's size, so the parent must be small.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@pytest.fixture(scope="module")
def melt(tmp_path_factory):
    if not shutil.which("lmp"):
        pytest.skip("LAMMPS is absent")
    folder = tmp_path_factory.mktemp("melt")
    subprocess.run(["lmp", "-screen", "none"], input=MELT, text=True, cwd=folder, check=True)
    return folder


@pytest.fixture
def alloy():
    """A rattled CuZr in a skewed, rotated cell that is thinner than a cutoff, in alloy.xyz."""
    atoms = ase.build.bulk("Cu", a=4.0).repeat((1, 4, 5))
    atoms.symbols[::3] = "Zr"
    atoms.rattle(0.25, seed=1)
    atoms.write("alloy.xyz")
    return ase.io.read("alloy.xyz")


def test_numbered_files_are_one_trajectory(program, melt):
    mark = "ITEM: TIMESTEP\n"
    for frame in (melt / "melt.dump").read_text().split(mark)[1:]:
        Path(f"dump.{frame.split()[0]}").write_text(mark + frame)
    names = sorted(Path().glob("dump.*"))
    whole = program.table("structure", melt / "melt.dump", "--table", "dynamics")
    pd.testing.assert_frame_equal(program.table("structure", *names, "--table", "dynamics"), whole)
    assert "one at a time" in program.refused("structure", names[0], melt / "melt.data")


def test_a_cfg_file_is_named(program):
    Path("a.cfg").write_text("Number of particles = 500\nA = 1 Angstrom\n")
    assert "dump custom" in program.refused("structure", "a.cfg")


def test_rdf_matches_lammps(program, melt):
    lammps = np.loadtxt((melt / "rdf.txt").read_text().splitlines()[-50:])
    options = ["--table", "rdf", "--rdf-range", 6, "--rdf-bin", 0.12]
    ours = program.table("structure", melt / "melt.data", *options)
    np.testing.assert_allclose(ours.r_A, lammps[:, 1])
    # LAMMPS may miss pairs in the last bins, and divides like pairs by N - 1.
    np.testing.assert_allclose(ours.g_Cu_Zr[:45], lammps[:45, 4], rtol=1e-5)
    np.testing.assert_allclose(ours.g_Cu_Cu[:45], lammps[:45, 2], rtol=0.01)


@pytest.mark.parametrize("name", ["melt.dump", "scaled.dump"])
def test_msd_matches_lammps(program, melt, name):
    options = [melt / name, "--types", "Cu,Zr", "--table", "dynamics", "--timestep", 4]
    last = program.table("structure", *options).iloc[-1]
    assert last.lag_ps == pytest.approx(2)
    assert last.msd_A2 == pytest.approx(np.loadtxt(melt / "msd.txt", ndmin=1)[-1], rel=1e-4)
    assert abs(last.self_scattering) < 0.1
    assert "falls to 1/e" in program.run("structure", *options).stderr


def test_a_trajectory_shows_the_crystal_melting(program, melt):
    frames = program.table("structure", melt / "melt.dump", "--table", "frames", "--threads", 2)
    assert list(frames.step) == list(range(0, 501, 50))
    assert frames.crystalline_fraction[0] == 1
    assert frames.coordination_number[0] == 12
    assert frames.crystalline_fraction.iloc[-1] < 0.03
    summary = program.table("structure", melt / "melt.dump", "--frames", "3::4", "--threads", 1)
    assert summary.frames[0] == 3
    assert summary.five_fold_symmetry[0] == pytest.approx(frames.five_fold_symmetry[2::4].mean())
    assert np.isnan(summary.density_g_cm3[0])


def test_a_trajectory_still_being_written_is_usable(program, melt):
    packed = gzip.compress((melt / "melt.dump").read_bytes())
    Path("cut.dump.gz").write_bytes(packed[:-2000])
    assert program.table("structure", "cut.dump.gz").frames[0] == 10
    assert "frame 11 is unfinished" in program.run("structure", "cut.dump.gz").stderr


def test_coordination_matches_ase(program, alloy):
    centres, others = neighbor_list("ij", alloy, 3.7)
    atoms = program.table("structure", "alloy.xyz", "--cutoff", 3.7, "--table", "atoms")
    assert list(atoms.coordination) == list(np.bincount(centres))
    pairs = program.table("structure", "alloy.xyz", "--cutoff", 3.7, "--table", "coordination")
    is_zr = alloy.numbers == 40
    expected = 1 - is_zr[others[~is_zr[centres]]].mean() / is_zr.mean()
    assert pairs.set_index(["centre", "neighbour"]).warren_cowley["Cu", "Zr"] == pytest.approx(
        expected
    )


def test_voronoi_cells_match_qhull(program, alloy):
    ours = program.table("structure", "alloy.xyz", "--table", "atoms")
    shifts = sorted(np.ndindex(7, 3, 3), key=lambda shift: shift != (3, 1, 1))
    qhull = Voronoi(np.vstack([alloy.positions + np.dot(shift, alloy.cell) for shift in shifts]))
    shares = []
    for atom, row in ours.iterrows():
        corners = qhull.vertices[qhull.regions[qhull.point_region[atom]]]
        assert row.voronoi_volume_A3 == pytest.approx(ConvexHull(corners).volume)
        faces = np.flatnonzero((qhull.ridge_points == atom).any(axis=1))
        edges = [len(qhull.ridge_vertices[face]) for face in faces]
        assert [row.n3, row.n4, row.n5, row.n6] == [edges.count(n) for n in (3, 4, 5, 6)]
        shares.append(edges.count(5) / len(edges))
    summary = program.table("structure", "alloy.xyz").iloc[0]
    assert summary.five_fold_symmetry == pytest.approx(np.mean(shares))
    assert summary.density_g_cm3 == pytest.approx(
        alloy.get_masses().sum() / alloy.get_volume() * 1.660539, rel=1e-4
    )


def test_results_state_their_radii_and_split_by_element(program, alloy):
    options = ["alloy.xyz", "--radii", "atomic", "--edge-threshold", 0.1]
    summary = program.table("structure", *options).iloc[0]
    assert (summary.radii_A, summary.edge_threshold_A) == ("Zr=1.55 Cu=1.35", 0.1)
    cells = program.table("structure", *options, "--table", "voronoi-by-element")
    assert cells.groupby("element")["count"].sum().to_dict() == {"Cu": 13, "Zr": 7}
    elements = program.table("structure", *options, "--table", "elements").set_index("element")
    assert elements.voronoi_volume_A3["Zr"] > elements.voronoi_volume_A3["Cu"]
    assert (elements.voronoi_volume_A3 * elements.atomic_percent / 100).sum() == pytest.approx(16)


def test_structure_factor_matches_the_debye_sum(program, melt):
    atoms = ase.io.read(melt / "melt.data", format="lammps-data", atom_style="atomic")
    table = program.table("structure", melt / "melt.data", "--table", "structure-factor")
    # The direct sum over the box's own wave vectors, averaged over a band around the main peak.
    waves = (np.array(list(np.ndindex(25, 25, 25))) - 12) @ atoms.cell.reciprocal() * 2 * np.pi
    waves = waves[abs(np.linalg.norm(waves, axis=1) - 2.9) < 0.6]
    direct = abs(np.exp(1j * waves @ atoms.positions.T).sum(axis=1)) ** 2 / len(atoms)
    band = table[abs(table.q_per_A - 2.9) < 0.6]
    assert np.average(band.S, weights=band.q_per_A**2) == pytest.approx(direct.mean(), rel=0.03)
    assert table.S_xray.iloc[-1] == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("name", ["out.xyz", "out.dump", "out.extxyz.gz"])
def test_ase_reads_the_per_atom_file(program, alloy, name):
    stretched = alloy.copy()
    stretched.set_cell(alloy.cell @ np.diag([1.1, 1, 1]), scale_atoms=True)
    stretched.set_velocities(alloy.positions / 100)
    ase.io.write("both.xyz", [alloy, stretched])
    summary = program.table("structure", "both.xyz", "--reference", "both.xyz", "--output", name)
    assert summary.shear_strain[0] == pytest.approx(0.105 / np.sqrt(3))
    first, last = ase.io.read(name, ":", format="lammps-dump-text" if "dump" in name else "extxyz")
    assert list(last.symbols) == list(alloy.symbols)
    np.testing.assert_allclose(last.cell.cellpar(), stretched.cell.cellpar())
    np.testing.assert_allclose(last.get_all_distances(), stretched.get_all_distances(), atol=1e-6)
    assert last.get_kinetic_energy() == pytest.approx(stretched.get_kinetic_energy(), rel=1e-4)
    if "xyz" in name:
        assert first.arrays["voronoi_volume_A3"].sum() == pytest.approx(alloy.get_volume())
    assert "--overwrite" in program.refused("structure", "both.xyz", "--output", name)


def test_memory_does_not_grow_with_frames(program):
    ase.build.bulk("Cu", cubic=True).repeat(8).write("one.xyz")

    def peak_kilobytes(frames):
        Path("many.xyz").write_text(Path("one.xyz").read_text() * frames)
        command = [program.path, "structure", "many.xyz", "--table", "dynamics", "--threads", "1"]
        return int(subprocess.check_output([sys.executable, "-S", "-c", PEAK_MEMORY, *command]))

    assert peak_kilobytes(200) < peak_kilobytes(20) + 2000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--radii", "Cu=1.35"], "no radius for Zr"),
        (["--radii", "Cu=135,Zr=155"], "is not a radius"),
        (["--frames", "0"], "counted from 1"),
        (["--frames", "2"], "has only 1 complete frames"),
        (["--table", "dynamics"], "at least two frames"),
        (["--output", "out.data"], ".dump or .xyz"),
        (["--output", "alloy.xyz", "--overwrite"], "is being read"),
    ],
)
def test_bad_options_are_refused(program, alloy, options, message):
    assert message in program.refused("structure", "alloy.xyz", *options)


def test_two_atoms_at_one_point_leave_no_file(program, alloy):
    (alloy + alloy[4]).write("twins.xyz")
    message = program.refused("structure", "twins.xyz", "--output", "out.dump")
    assert "twins.xyz: atoms 5 and 21" in message
    assert not Path("out.dump").exists()


def test_ovitos_published_counts(program, shared):
    options = ["--types", "Cu,Zr", "--radii", "Cu=1.35,Zr=1.55", "--edge-threshold", 0.1]
    glass = shared / "data/structures/CuZr_metallic_glass.dump.gz"
    top = program.table("structure", glass, *options, "--table", "voronoi").head()
    indices = [[0, 0, 12, 0], [0, 2, 8, 2], [0, 3, 6, 4], [0, 1, 10, 2], [0, 3, 6, 3]]
    assert top[["n3", "n4", "n5", "n6"]].to_numpy().tolist() == indices
    np.testing.assert_allclose(top["count"], [12274, 7485, 5637, 4857, 3415], rtol=1e-3)


def test_public_files_are_read_as_ase_reads_them(program, shared):
    files = [*(shared / "data/structures").iterdir(), *(shared / "reference").glob("*.data")]
    for path in files:
        if path.stat().st_size > 1e6:
            continue
        ours = program.table("structure", path, "--table", "atoms")
        if path.suffix == ".xyz":
            theirs = ase.io.read(path)
        elif "dump" in path.name or path.suffix == ".lammpstrj":
            theirs = ase.io.read(path, format="lammps-dump-text")
        else:
            theirs = ase.io.read(
                path, format="lammps-data", atom_style="atomic", read_image_flags=False
            )
        # Programs differ in where they put the origin.
        gaps = pd.DataFrame(ours[["x_A", "y_A", "z_A"]].to_numpy() - theirs.positions)
        assert gaps.std().max() < 1e-9, path.name
        assert ours.voronoi_volume_A3.sum() == pytest.approx(theirs.get_volume()), path.name


def test_ase_reads_our_data_files(program):
    start = ase.build.bulk("CuZr", "cesiumchloride", a=3.25).repeat(3)
    start.rattle(0.05, seed=1)
    start.write("start.xyz")
    program.table(
        "md",
        "start.xyz",
        "--potential",
        "zhou2004",
        "--ensemble",
        "nvt",
        "--temperature",
        300,
        "--steps",
        10,
        "--output",
        "run",
    )
    final = ase.io.read("run/final.data", format="lammps-data")
    assert list(final.symbols) == list(start.symbols)
    np.testing.assert_allclose(final.cell, start.cell)
    np.testing.assert_allclose(final.positions, start.positions, atol=0.2)
    assert 150 < final.get_temperature() < 500
