"""curve on files as simulations and test machines write them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

STRAIN = np.linspace(0, 0.2, 401)
STRESS = np.minimum(80 * STRAIN, 1.6 + 8 * (STRAIN - 0.02))
YIELD = 1.6178


def write(columns, name="c.csv", preamble="", **options):
    Path(name).write_text(preamble + pd.DataFrame(columns).to_csv(index=False, **options))
    return name


def measure(program, *args):
    return program.table("curve", *args).iloc[0]


def assert_two_slopes(row):
    assert row.youngs_modulus_GPa == pytest.approx(80, rel=1e-3)
    assert row.yield_strength_GPa == pytest.approx(YIELD, rel=1e-3)


def lammps_log(side_pressure=0.0, units="units metal"):
    rows = [
        f"{step} {100 * (1 + e)} {40 * (1 - 0.35 * e)} {-1e4 * s} {-1e4 * s * side_pressure}"
        for step, (e, s) in enumerate(zip(STRAIN, STRESS, strict=True))
    ]
    rows.insert(50, "WARNING: Dangerous builds (src/neighbor.cpp:1)")
    header = "Step Lx Ly Pxx Pyy"
    quench = [header, "0 104 42 90 80", "9 100 40 0 0", "Loop time of 1"]
    pull = ["fix 2 all deform 1 x erate 0.001", header, *rows, "Loop time of 2"]
    Path("log").write_text("\n".join(["LAMMPS (2 Aug 2023)", units, *quench, *pull]) + "\n")
    return "log"


def test_many_files_give_one_row_each(program):
    sides = {"lateral_strain_1": -0.3 * STRAIN, "lateral_strain_2": -0.4 * STRAIN}
    first = write({"strain": STRAIN, "stress_GPa": STRESS, **sides})
    german = {"Dehnung [%]": -100 * STRAIN, "Spannung (N/mm²)": -1000 * STRESS}
    table = program.table("curve", first, write(german, "d.csv", sep=";", decimal=","))
    assert list(table.file) == ["c.csv", "d.csv"]
    assert list(table.loading) == ["tension", "compression"]
    assert table.poisson_ratio[0] == pytest.approx(0.35)
    assert np.isnan(table.poisson_ratio[1])
    for _, row in table.iterrows():
        assert_two_slopes(row)


def test_lammps_log_gives_stress_from_pressure_in_bar(program):
    row = measure(program, lammps_log())
    assert_two_slopes(row)
    assert row.loading == "tension"
    assert row.poisson_ratio == pytest.approx(0.35)
    assert "--stress-unit" in program.refused("curve", lammps_log(units=""))
    assert_two_slopes(measure(program, "log", "--stress-unit", "bar"))


def test_held_sides_give_no_youngs_modulus(program):
    assert np.isnan(measure(program, lammps_log(side_pressure=0.59)).youngs_modulus_GPa)
    assert "sides were not free" in program.run("curve", "log", "--format", "csv").stderr


def scripted_log(*commands, factor="1", stress=STRESS):
    """A pull whose thermo rows tell nothing of the sides."""
    rows = [f"0 {e} {float(factor) * s}" for e, s in zip(STRAIN, stress, strict=True)]
    start = ["units metal", "fix 2 all deform 1 z erate 0.001 units box remap x", *commands]
    table = [f'variable s equal "-pzz*{factor}/10000"', "Step v_strain v_s", *rows, "Loop time of"]
    return "\n".join([*start, *table]) + "\n"


def saved(text):
    Path("log").write_text(text)
    return "log"


@pytest.mark.parametrize(
    ("commands", "free"),
    [
        (["fix 1 all npt temp 300 300 1 x 0 0 1 y 0 0 1"], True),
        (["fix 1 all nve", "fix 3 all press/berendsen x 0 0 1 y 0 0 1"], True),
        (["boundary s p p", "fix 1 all npt temp 300 300 1 y 0 0 1"], True),
        (["fix 1 all npt temp 300 300 1 y 0 0 1"], False),
        (["fix 1 all npt temp 300 300 1 iso 0 0 1", "unfix 1", "fix 1 all nvt temp 9 9 1"], False),
    ],
)
def test_a_logs_commands_tell_whether_the_sides_were_free(program, commands, free):
    row = measure(program, saved(scripted_log(*commands)))
    assert np.isnan(row.youngs_modulus_GPa) != free


def test_shear_is_not_taken_for_tension(program):
    assert "shears" in program.refused("curve", saved(scripted_log().replace("1 z", "1 xy")))


def test_a_users_own_correction_of_the_stress_is_kept(program):
    log = saved(scripted_log(factor="2.5", stress=STRESS / 2.5))
    assert "--stress-unit" in program.refused("curve", log)
    assert_two_slopes(measure(program, log, "--stress-unit", "GPa"))


def test_each_sample_of_a_loop_has_its_row(program):
    # The same variable is in MPa for the first sample, and in GPa for the second.
    log = saved(scripted_log(factor="1000", stress=STRESS / 2) + "clear\n" + scripted_log())
    table = program.table("curve", log)
    assert list(table.file) == ["log#1", "log#2"]
    assert list(table.youngs_modulus_GPa) == pytest.approx([40, 80], rel=1e-3)
    assert_two_slopes(measure(program, "log#2", "--report", "page.html"))
    assert "SHA-256" in Path("page.html").read_text()
    assert "1 to 2" in program.refused("curve", "log#3")


def test_of_one_samples_pulls_the_longest_is_measured_unless_another_is_named(program):
    along_x = scripted_log(stress=STRESS / 2).replace("1 z", "1 x").splitlines()
    log = saved(scripted_log() + "\n".join(along_x[:200] + along_x[-1:]) + "\n")
    table = program.table("curve", log)
    assert list(table.file) == ["log#1"]
    assert_two_slopes(table.iloc[0])
    assert "pull 1 of 2" in program.run("curve", log).stderr
    assert measure(program, "log#2").youngs_modulus_GPa == pytest.approx(40, rel=1e-3)


def test_a_quasi_static_pull_counts_only_its_minima(program):
    steps = [
        f"Step Lx Pxx\n0 {100 * (1 + e)} {-1e4 * (s + 0.3)}\n9 {100 * (1 + e)} {-1e4 * s}\n"
        "Loop time of 1\n\nMinimization stats:\nchange_box all x delta 0 0.05 remap\n"
        for e, s in zip(STRAIN, STRESS, strict=True)
    ]
    assert_two_slopes(measure(program, saved("units metal\n" + "".join(steps))))
    assert "no `fix deform`" in program.run("curve", "log").stderr


def thermo_run(strains, stresses):
    rows = [f"0 {100 * (1 + e)} {-1e4 * s}\n" for e, s in zip(strains, stresses, strict=True)]
    return "".join(["Step Lx Pxx\n", *rows, "Loop time of 1\n"])


def test_without_fix_deform_the_equilibration_is_told_from_the_pull(program):
    noise = np.random.default_rng(1).normal(size=(2, 60))
    rest = "units metal\n" + thermo_run([*(0.003 * noise[0]), 0], [*(0.3 * noise[1]), 0])
    screen_copy = rest + thermo_run(STRAIN[:99], STRESS[:99]) + thermo_run(STRAIN[98:], STRESS[98:])
    assert_two_slopes(measure(program, saved(screen_copy)))
    steps = [thermo_run([e], [s]) for e, s in zip(STRAIN[1:], STRESS[1:], strict=True)]
    assert_two_slopes(measure(program, saved("Changing box ...\n".join([rest, *steps]))))
    assert "cannot be told" in program.refused("curve", saved(rest + "".join(steps)))


def test_a_repeated_row_and_an_empty_last_table_change_nothing(program):
    noisy = STRESS + np.random.default_rng(1).normal(0, 0.1, len(STRESS))
    start, pull = "units metal\nfix 1 all deform 1 x erate 0.001\n", thermo_run(STRAIN, noisy)
    plain = measure(program, saved(start + pull))
    run_0 = thermo_run(STRAIN[:1], noisy[:1])
    assert measure(program, saved(start + run_0 + pull)).equals(plain)
    assert measure(program, saved(start + pull + "clear\n" + start + "Step Lx Pxx\n")).equals(plain)


def test_the_sides_stresses_do_not_pass_for_their_strains(program):
    np.savetxt("p.txt", np.c_[STRAIN, STRESS, 0.3 * np.sin(999 * STRAIN)])
    options = ["--strain", 1, "--stress", 2, "--stress-unit", "GPa", "--lateral", 3]
    assert "not their stresses" in program.refused("curve", "p.txt", *options)


def test_a_fifth_of_the_flow_window_is_enough(program):
    table = write({"strain": STRAIN[:321] - 1e-9, "stress_GPa": STRESS[:321]})
    assert measure(program, table).flow_stress_GPa == pytest.approx(STRESS[310], rel=1e-3)


def test_no_interval_of_a_magnitude_reaches_below_zero(program):
    noise = np.random.default_rng(1).normal(0, 0.002, len(STRAIN))
    table = write({"strain": STRAIN / 10, "stress_GPa": 8 * STRAIN + noise})
    assert measure(program, table, "--ends-at-fracture").plastic_strain_low == 0


def test_a_micropillars_export(program):
    for unit, per_newton in (("µN", 1e6), ("mN", 1e3)):
        table = write({"Depth (nm)": 2000 * STRAIN, f"Load ({unit})": per_newton * 1e-3 * STRESS})
        size = ["--area-mm2", 1e-6, "--length-mm", 0.002, "--compliance", 0]
        assert_two_slopes(measure(program, table, *size))


def test_heavy_noise_does_not_hide_the_bend_of_a_small_glass(program):
    # The shape and the slow noise of 500 atoms. Its slope at zero is 45 GPa.
    stress = 2 * (1 - np.exp(-45 * STRAIN / 2))
    noise = np.random.default_rng(1).normal(0, 0.15, (20, len(STRAIN) + 5))
    names = [
        write({"strain": STRAIN, "stress_GPa": stress + np.convolve(row, [0.4] * 6, "valid")}, name)
        for row, name in zip(noise, (f"{k}.csv" for k in range(20)), strict=True)
    ]
    assert program.table("curve", *names).youngs_modulus_GPa.median() == pytest.approx(45, rel=0.25)


def test_a_cut_file_is_refused_with_its_line(program):
    text = Path(lammps_log()).read_text()
    Path("log").write_text(text[: text.index("\n100 ") + 9])
    assert "log:110:" in program.refused("curve", "log")


def test_crosshead_travel_needs_the_compliance(program):
    force_kN = 3 * STRESS
    table = write({"Crosshead (mm)": 10 * STRAIN + 0.02 * force_kN, "Load (kN)": force_kN})
    message = program.refused("curve", table)
    assert "--area-mm2" in message
    assert "--length-mm" in message
    size = [table, "--area-mm2", 3, "--length-mm", 10]
    row = measure(program, *size)
    assert row[["youngs_modulus_GPa", "resilience_GJ_m3", "toughness_GJ_m3"]].isna().all()
    assert row.yield_strength_GPa == pytest.approx(YIELD, rel=1e-3)
    for correction in (["--compliance", 0.02], ["--known-modulus", 80]):
        row = measure(program, *size, *correction)
        assert_two_slopes(row)
        assert row.toughness_GJ_m3 == pytest.approx(0.4336, rel=1e-3)


def test_a_strain_computed_from_the_crosshead_includes_the_machine(program):
    columns = {"Crosshead (mm)": 10 * STRAIN, "Strain (%)": 100 * STRAIN, "Stress (GPa)": STRESS}
    assert np.isnan(measure(program, write(columns)).youngs_modulus_GPa)
    assert_two_slopes(measure(program, "c.csv", "--compliance", 0))


def test_the_size_is_read_from_above_the_header(program):
    columns = {"Elongation (mm)": 25 * STRAIN, "Force (N)": 6000 * STRESS}
    preamble = "Width,3,mm\nThickness (mm),2\nGauge length: 25 mm\n\n"
    assert_two_slopes(measure(program, write(columns, preamble=preamble)))


@pytest.mark.parametrize(
    ("columns", "flag"),
    [
        ({"strain": STRAIN, "stress": STRESS}, "--stress-unit"),
        ({"strain": 100 * STRAIN, "stress_GPa": STRESS}, "--strain-unit"),
        ({"strain": 100 * STRAIN[:30], "stress_GPa": STRESS[:30]}, "--strain-unit"),
        ({"strain": STRAIN, "stress_GPa": 1000 * STRESS}, "--stress-unit"),
        ({"a": STRAIN, "stress_GPa": STRESS}, "--strain COLUMN"),
        ({"strain A": STRAIN, "strain B": STRAIN, "stress_GPa": STRESS}, "--strain COLUMN"),
        ({"strain": STRAIN, "stress_GPa": 0 * STRESS}, "does not rise"),
    ],
)
def test_what_the_file_does_not_tell_is_asked_for(program, columns, flag):
    assert flag in program.refused("curve", write(columns))


def test_columns_without_names_go_by_number(program):
    np.savetxt("p.txt", np.c_[STRAIN, STRESS], header="Fix print output for fix def1")
    assert "--stress-unit" in program.refused("curve", "p.txt")
    options = ["--strain", 1, "--stress", 2, "--stress-unit", "GPa"]
    assert_two_slopes(measure(program, "p.txt", *options))


def test_a_simulated_glass_agrees_with_a_plain_fit(program, root):
    path = root / "examples/pull.avetime"
    _, strain, stress, *_ = np.loadtxt(path).T
    slope = np.polyfit(strain[strain < 0.015], stress[strain < 0.015], 1)[0]
    row = measure(program, path, "--stress-unit", "GPa")
    assert row.youngs_modulus_GPa_low < slope < row.youngs_modulus_GPa_high
    assert row.poisson_ratio == pytest.approx(0.41, abs=0.02)
    assert row.flow_stress_GPa == pytest.approx(stress[strain > 0.15].mean(), rel=0.01)
    row = measure(program, path, "--stress-unit", "GPa", "--fit-window", "0:0.015")
    assert row.youngs_modulus_GPa == pytest.approx(slope)


def test_laboratories_own_results(program, shared):
    steel = measure(program, shared / "data/curves/Zx1.csv", "--area-mm2", 120.636)
    assert steel.youngs_modulus_GPa == pytest.approx(194, rel=0.05)
    assert steel.yield_strength_GPa == pytest.approx(0.375, rel=0.02)
    assert steel.uts_GPa == pytest.approx(0.514, rel=0.02)
    sheet = measure(program, shared / "data/curves/Specimen_RawData_1.csv")
    assert sheet.youngs_modulus_GPa == pytest.approx(178.4, rel=0.05)
    assert sheet.uts_GPa == pytest.approx(0.1884, rel=0.02)


def test_every_public_curve_is_read_or_names_its_flag(program, shared):
    reference = shared / "reference"
    for path in [*shared.glob("data/curves/*"), *reference.glob("*.[al]*")]:
        done = program.run("curve", path)
        assert done.returncode == 0 or (done.returncode == 2 and " --" in done.stderr), path
