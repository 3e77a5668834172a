"""`md`, `quench` and `pull` as a user runs them."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path

import ase.build
import numpy as np
import pandas as pd
import pytest

ZHOU = ("--potential", "zhou2004", "--threads", 1)
QUICK = ("--melt-time", 4, "--cooling-rate", 2e14, "--relax-time", 2)
QUENCH = ("quench", "Cu50Zr50", *ZHOU, "--atoms", 200, *QUICK)


@pytest.fixture(scope="module")
def quenched(program, tmp_path_factory):
    """The folder of an unbroken quench."""
    folder = tmp_path_factory.mktemp("quench") / "glass"
    program.table(*QUENCH, "--output", folder)
    return folder


@pytest.fixture
def glass(quenched):
    return quenched / "final.data"


def content(folder, names=("final.data", "thermo.csv")):
    return [(Path(folder) / name).read_bytes() for name in names]


def wait_for(path, process):
    while not Path(path).exists() and process.poll() is None:
        time.sleep(0.002)


def test_a_quench_reports_a_glass_and_records_its_settings(program, quenched):
    record = json.loads((quenched / "run.json").read_text())
    assert record["version"] in program.run("--version").stdout
    assert len(record["potential"]["sha256"]) == 64
    assert "mixing rule" in record["potential"]["caveat"]
    assert record["settings"]["cooling_rate_K_per_s"] == 2e14
    assert record["results"]["phase"] == "glass"
    # Cu50Zr50 glass has 7.3 g/cm³, which a mixing rule can only approach.
    assert record["results"]["density_g_cm3"] == pytest.approx(7.3, rel=0.07)
    cooling = pd.read_csv(quenched / "thermo.csv").query("stage == 'cool'")
    rate = np.polyfit(cooling.time_ps * 1e-12, cooling.temperature_K, 1)[0]
    assert rate == pytest.approx(-2e14, rel=0.05)
    assert abs(cooling.mean_pressure_GPa.mean()) < 0.05


def test_what_is_not_a_glass_is_not_reported_as_one(program):
    small = ("--atoms", 128, "--melt-time", 4, *ZHOU)
    undercool = ("--cooling-rate", 1e15, "--schedule", "ramp to 2000 K, hold 60 ps")
    metal = program.table("quench", "Ta", *small, *undercool, "--output", "a").iloc[0]
    assert metal.phase == "crystallised"
    assert np.isnan(metal.Tg_K)
    warm = program.table(*QUENCH[:-2], "--temperature", 1500, "--output", "b").iloc[0]
    assert warm.phase == "liquid"
    assert np.isnan(warm.Tg_K)
    brief = program.table(*QUENCH[:-1], 0, "--temperature", 1500, "--output", "d").iloc[0]
    assert brief.phase == "unknown"
    assert "did not melt" in program.refused(*QUENCH, "--melt-temperature", 500, "--output", "c")
    assert not Path("c/final.data").exists()
    assert "boiled" in program.refused(
        "quench", "Mg", *small, "--melt-temperature=5000", "--output=c"
    )


def test_a_schedule_anneals(program):
    program.table(*QUENCH, "--schedule", "ramp to 700 K, hold 3 ps", "--output", "a")
    thermo = pd.read_csv("a/thermo.csv")
    hold = thermo.query("stage == 'hold'")
    assert hold.mean_temperature_K.mean() == pytest.approx(700, rel=0.08)
    assert hold.time_ps.max() == pytest.approx(0.2 + 4 + 9 + 3)
    assert thermo.target_temperature_K.iloc[-1] == 300


def test_a_dry_run_costs_the_papers_sample_and_writes_nothing(program):
    cost = program.table(
        "quench", "Cu50Zr50", *ZHOU, "--preset=paper", "--box=2000,2000,400", "--dry-run"
    ).iloc[0]
    assert cost.simulated_time_ns == pytest.approx(35.5, abs=0.01)
    assert cost.atoms == pytest.approx(1.6e9 / 17.6, rel=0.01)
    assert cost.time_s == pytest.approx(cost.atoms * cost.steps / cost.atom_steps_per_s)
    assert 50 < cost.memory_MB * 1e6 / cost.atoms < 1000
    assert not list(Path().iterdir())


def test_dumps_do_not_change_the_trajectory(program, quenched):
    program.table(*QUENCH, "--dump-every", 250, "--output", "a")
    assert content("a") == content(quenched)


def test_a_second_run_on_a_folder_is_refused_and_ctrl_c_saves(program, quenched):
    first = program.start(*QUENCH, "--output", "a")
    wait_for("a/run.json", first)
    first.send_signal(signal.SIGSTOP)
    try:
        assert "another run is using" in program.refused(*QUENCH, "--output", "a", "--overwrite")
    finally:
        first.send_signal(signal.SIGCONT)
    time.sleep(0.1)
    first.send_signal(signal.SIGINT)
    first.communicate()
    program.table(*QUENCH[:4], *QUENCH[6:], "--threads", 2, "--output", "a")
    assert content("a") == content(quenched)


def test_earlier_results_are_kept(program, quenched):
    shutil.copytree(quenched, "a")
    written = Path("a/final.data").stat().st_mtime_ns
    assert "already holds this run" in program.run(*QUENCH, "--output", "a").stderr
    assert "seed was" in program.refused(*QUENCH, "--seed", 2, "--output", "a")
    assert "the input" in program.refused(
        "pull", "a/final.data", *ZHOU, "--output=a", "--overwrite"
    )
    Path("a/checkpoint").write_bytes(Path("a/checkpoint").read_bytes()[:-1])
    assert "damaged" in program.refused(*QUENCH, "--output", "a")
    Path("a/run.json").unlink()
    assert "already exists" in program.refused(*QUENCH, "--output", "a")
    assert Path("a/final.data").stat().st_mtime_ns == written

    program.table(*QUENCH, "--seed", 2, "--output", "a", "--overwrite")
    assert content("a") != content(quenched)


@pytest.mark.skipif(not shutil.which("lmp"), reason="lmp is not installed")
def test_lammps_follows_the_same_trajectory_from_our_file(program, glass):
    potential = Path("/usr/share/lammps/potentials/CuZr_mm.eam.fs")
    if not potential.exists():
        pytest.skip("lammps-data is not installed")
    script = f"""units metal
        read_data {glass}
        pair_style eam/fs
        pair_coeff * * {potential} Cu Zr
        timestep 0.002
        fix 1 all nve
        thermo_style custom pe temp pxx
        run 100
        print "$(pe) $(temp) $(pxx)" file end.txt
        """
    subprocess.run(
        ["lmp", "-log", "none"], input=script, text=True, capture_output=True, check=True
    )
    program.table(
        *("md", glass, "--potential", potential, "--precision", "double"),
        *("--ensemble", "nve", "--steps", 100, "--output", "a"),
    )
    ours = pd.read_csv("a/thermo.csv").iloc[-1]
    energy, temperature, pressure = np.loadtxt("end.txt")
    assert ours.potential_energy_eV == pytest.approx(energy, rel=1e-7)
    assert ours.temperature_K == pytest.approx(temperature, rel=1e-5)
    assert ours.stress_xx_GPa == pytest.approx(-pressure / 1e4, abs=1e-4)


def test_each_axis_may_be_free_fixed_or_driven(program, glass):
    program.table(
        *("md", glass, *ZHOU, "--ensemble", "npt", "--temperature", 300, "--pressure", 2),
        *("--axes", "2e9,fixed,free", "--schedule", "hold 5 ps, ramp to 200 in 5 ps", "--output=a"),
    )
    thermo = pd.read_csv("a/thermo.csv")
    assert list(thermo.Lx_A / thermo.Lx_A[0]) == pytest.approx(1 + 2e-3 * thermo.time_ps, rel=1e-9)
    assert thermo.Ly_A.nunique() == 1
    assert thermo.stress_zz_GPa[20:].mean() == pytest.approx(-2, abs=0.15)


def test_overlapping_atoms_and_a_long_step_are_named(program, glass):
    message = program.refused(
        "md", glass, *ZHOU, "--temperature=300", "--steps=1000", "--timestep=50", "--output=a"
    )
    assert all(word in message for word in ("step ", "atom ", "time step"))
    assert not Path("a/final.data").exists()

    lines = glass.read_text().splitlines()
    first = next(n for n, line in enumerate(lines) if line.startswith("Atoms")) + 2
    x, y, z = map(float, lines[first].split()[2:5])
    lines[first + 1] = " ".join([*lines[first + 1].split()[:2], f"{x + 0.3} {y} {z} 0 0 0"])
    Path("close.data").write_text("\n".join(lines) + "\n")
    run = (*ZHOU, "--temperature", 300, "--steps", 100, "--output", "a")
    message = program.refused("md", "close.data", *run)
    assert "step 0: atom 1 is 0.30 Å from atom 2" in message
    # The remedy that it gives works, and the failed runs do not block the folder.
    assert "energy --minimize --save" in message
    program.table("energy", "close.data", *ZHOU, "--minimize", "--save", "apart.data")
    program.table("md", "apart.data", *run)


def test_a_whole_quench_and_pull_agree_with_lammps(program, shared):
    """LAMMPS's figures are for 2,016 atoms; the bounds allow for the scatter of 250."""
    common = ("--potential", shared / "data/potentials/ZrCu.lammps.eam", "--threads", 1)
    glass = program.table(
        "quench",
        "Cu50Zr50",
        *common,
        "--atoms=250",
        "--cooling-rate=1e13",
        "--cool-to=50",
        "--output=a",
    ).iloc[0]
    assert glass.density_g_cm3 == pytest.approx(7.31, abs=0.04)
    assert glass.potential_energy_eV_per_atom == pytest.approx(-4.938, abs=0.01)
    assert 400 < glass.Tg_K < 900
    pulled = program.table("pull", "a/final.data", *common, "--output", "b").iloc[0]
    assert pulled.flow_stress_GPa == pytest.approx(1.30, abs=0.5)
    assert pulled.toughness_GJ_m3 == pytest.approx(0.241, abs=0.07)


def test_a_pull_tells_of_crystals(program, glass):
    ase.build.bulk("Cu", cubic=True).repeat(4).write("fcc.xyz")
    pull = (*ZHOU, "--temperature=300", "--strain-rate=1e11", "--max-strain=0.03", "--relax-time=1")
    for sample, fraction in (("fcc.xyz", 1), (glass, 0)):
        done = program.run("pull", sample, *pull, "--output", fraction, "--format", "csv")
        assert ("were crystalline" in done.stderr) == (fraction == 1)
        results = json.loads(Path(f"{fraction}/run.json").read_text())["results"]
        assert results["crystalline_fraction"] == pytest.approx(fraction, abs=0.05)


def test_a_liquid_has_no_modulus(program, glass):
    pull = ("pull", glass, *ZHOU, "--temperature=2000", "--strain-rate=1e10", "--max-strain=0.04")
    done = program.run(*pull, "--relax-time=4", "--output=a", "--format=json")
    assert "is a liquid at 2000 K" in done.stderr
    recorded = json.loads(Path("a/run.json").read_text())["results"]
    assert recorded["phase"] == "liquid"
    for row in (recorded, json.loads(done.stdout)[0]):
        assert row["youngs_modulus_GPa"] is row["poisson_ratio"] is row["uts_GPa"] is None
    assert "hold only for a solid" in program.run(*pull, "--relax-time=0", "--output=b").stderr
    assert "is a liquid" in program.refused("plasticity", glass, *ZHOU, "--temperature=2000")


def test_a_time_step_in_ps_is_refused(program, glass):
    assert "give 2" in program.refused("pull", glass, *ZHOU, "--timestep=0.002", "--output=a")


def test_a_pull_does_not_warm_a_cold_sample_unasked(program, glass):
    program.table("md", glass, *ZHOU, "--temperature", 50, "--steps", 500, "--output", "cold")
    assert "give --temperature" in program.refused("pull", "cold/final.data", *ZHOU, "--output=a")


@pytest.mark.parametrize("sign", [1, -1])
def test_a_pull_prints_what_curve_prints(program, glass, sign):
    pulled = program.table(
        *("pull", glass, *ZHOU, "--strain-rate", 5e9, "--max-strain", 0.06 * sign, "--axis", "z"),
        *("--temperature", 50, "--relax-time", 3, "--replicate", "1x1x2", "--output", "a"),
    )
    pd.testing.assert_frame_equal(pulled, program.table("curve", "a/curve.csv"))
    curve = pd.read_csv("a/curve.csv")
    assert len(curve) == 120
    assert sign * curve.stress_GPa.iloc[-20:].mean() > 0.8
    assert sign * (curve.lateral_strain_1 + curve.lateral_strain_2).iloc[-1] < -0.03
    results = json.loads(Path("a/run.json").read_text())["results"]
    assert (results["atoms"], results["phase"]) == (400, "solid")
    loading = pd.read_csv("a/thermo.csv").query("stage == 'load'")
    assert loading.Lz_A.iloc[-1] == pytest.approx(results["unloaded_length_A"] * (1 + 0.06 * sign))
    assert abs(loading.stress_xx_GPa.mean()) < 0.05


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("quench", "Cu50Zr50", "--box", "1.6,6,16"), "in Å"),
        (("quench", "Cu50Zr50", "--box", "30,30"), "three positive numbers"),
        (("quench", "Cu50Zr50", "--atoms", "1e12"), "500000000 atoms"),
        (("quench", "Cu50Zr50", "--cooling-rate", "100"), "per second"),
        (("quench", "Fe80B20"), "No named potential covers B, Fe"),
        (("pull", "GLASS", "--max-strain", "20"), "0.2 for 20%"),
        (("pull", "GLASS", "--replicate", "1000,1000,1000"), "the limit is"),
        (("md", "GLASS", "--steps", "10"), "--temperature"),
        (("md", "GLASS", "--steps=10", "--temperature=300", "--axes=free,free,free"), "npt"),
    ],
)
def test_bad_settings_are_refused_before_any_work(program, glass, arguments, cause):
    arguments = [glass if word == "GLASS" else word for word in arguments]
    assert cause in program.refused(*arguments, *ZHOU, "--output", "a")
    assert not Path("a").exists()
