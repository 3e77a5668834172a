import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

STUDY = """
potential = "zhou2004"
samples = {samples}
[composition]
{composition}
[size]
atoms = 200
[quench]
melt_time_ps = 8
cooling_rate_K_per_s = {rate}
relax_time_ps = 1
{quench}
[test]
temperature_K = [50, 300]
settle_time_ps = 1
strain_rate_per_s = 3e10
"""
PAPER_FEATURES = [
    "Cu_at_percent",
    "atoms",
    "Lx_A",
    "Ly_A",
    "Lz_A",
    "temperature_K",
    "cooling_rate_K_per_s",
    "coordination_number",
    "five_fold_symmetry",
    "youngs_modulus_GPa",
    "poisson_ratio",
    "yield_strength_GPa",
    "uts_GPa",
    "flow_stress_GPa",
    "drop_stress_GPa",
    "resilience_GJ_m3",
    "toughness_GJ_m3",
]
RUN = ["study", "run", "study.toml", "--output"]


def write_study(samples=3, composition='Cu = [36, 64]\nZr = "balance"', rate="5e14", quench=""):
    text = STUDY.format(samples=samples, composition=composition, rate=rate, quench=quench)
    Path("study.toml").write_text(text)


def wait_for_file(pattern, process):
    while not list(Path().glob(pattern)):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


def written(folder):
    """When each result was written."""
    return {path: path.stat().st_mtime_ns for path in Path(folder).glob("samples/*/result.json")}


def test_the_paper_preset_has_the_papers_ranges_and_states_its_cost(program):
    program.table("study", "init", "--preset", "paper")
    assert "already exists" in program.refused("study", "init")
    text = Path("study.toml").read_text()
    for line in [
        '"sheng-zr-cu"',
        "Lx_A = [162, 259]",
        "Ly_A = [64.8, 97.2]",
        "Lz_A = [16.2, 48.6]",
    ]:
        assert line in text
    Path("study.toml").write_text(text.replace("sheng-zr-cu", "zhou2004"))
    done = program.run("study", "run", "study.toml", "--dry-run", "--format", "csv")
    assert "atom-steps" in done.stderr and "on one core" in done.stderr
    Path("planned.csv").write_text(done.stdout)
    planned = pd.read_csv("planned.csv")
    assert len(planned) == 100
    assert planned["Cu_at_percent"].between(36, 64).all()
    assert planned["cooling_rate_K_per_s"].between(1e10, 1e11).all()
    assert planned["temperature_K"].between(50, 300).all()
    assert (planned["strain_rate_per_s"] == 1e8).all()
    # 10 ns of melt, the ramp, 1 ns of rest and 2 ns of tension, in steps of 1 fs.
    steps = 1e15 * (13e-9 + 2450 / planned["cooling_rate_K_per_s"])
    assert np.allclose(planned["atom_steps"], planned["atoms"] * steps, rtol=1e-3)


def test_a_sample_is_what_quench_structure_and_pull_give_for_its_seed(program):
    write_study(samples=1, composition='formulas = ["Cu50Zr50"]')
    program.table(*RUN, "out")
    row = pd.read_csv("out/samples.csv").iloc[0]
    shared = f"--potential zhou2004 --seed {row['seed']} --temperature {row['temperature_K']}"
    quench = f"quench Cu50Zr50 --atoms 200 --melt-time 8 --cooling-rate 5e14 {shared} --output q"
    program.table(*quench.split(), "--relax-time", 1)
    program.table(
        *f"pull q/final.data --strain-rate 3e10 --relax-time 1 {shared} --output p".split()
    )
    assert Path("p/curve.csv").read_text() == Path("out/samples/0001/pull/curve.csv").read_text()

    structure = program.table("structure", "q/final.data", "--cutoff", 3.7).iloc[0]
    for column in ["coordination_number", "five_fold_symmetry"]:
        assert row[column] == pytest.approx(structure[column])
    elastic = pd.read_csv("p/curve.csv").query("strain <= 0.02")
    slope = np.polyfit(elastic["strain"], elastic["stress_GPa"], 1)[0]
    assert row["youngs_modulus_GPa"] == pytest.approx(slope)


def test_a_note_says_why_a_cell_is_empty_and_names_no_option_of_another_command(program):
    write_study(samples=1)
    Path("study.toml").write_text(Path("study.toml").read_text() + "max_strain = 0.1\n")
    program.table(*RUN, "out")
    row = pd.read_csv("out/samples.csv").iloc[0]
    assert np.isnan(row["flow_stress_GPa"])
    assert "no flow stress" in row["note"] and "--" not in row["note"]


def test_kills_threads_and_order_change_nothing_and_nothing_is_done_twice(program):
    write_study(rate="5e13")
    program.table(*RUN, "whole", "--threads", 2)

    for number, how in [(3, signal.SIGKILL), (1, signal.SIGINT)]:
        process = program.start(*RUN, "cut", "--only", number, "--checkpoint-seconds", 0)
        wait_for_file(f"cut/samples/000{number}/quench/checkpoint", process)
        process.send_signal(how)
        assert process.wait() != 0
    status = program.table("study", "status", "cut", "--table", "samples")
    assert status["fraction_done"][0] > 0 and status["fraction_done"][1] == 0
    assert "resumes it" in program.run("study", "status", "cut").stderr

    program.table(*RUN, "cut", "--only", 2)
    before = written("cut")
    program.table(*RUN, "cut", "--threads", 1)
    assert before.items() < written("cut").items()
    assert Path("cut/samples.csv").read_text() == Path("whole/samples.csv").read_text()


def test_a_second_run_on_the_folder_is_refused_and_harms_nothing(program):
    write_study(samples=2, rate="5e13")
    first = program.start(*RUN, "out", "--threads", 1)
    wait_for_file("out/samples/*/quench/run.json", first)
    first.send_signal(signal.SIGSTOP)
    try:
        assert "another run is using" in program.refused(*RUN, "out")
        assert "another run is using" in program.refused(*RUN, "out", "--seed", 5, "--overwrite")
        assert program.table("study", "status", "out").loc[0, "running"] == 1
        assert "left to the run that has it" in program.run(*RUN, "out", "--only", "1,2").stderr
    finally:
        first.send_signal(signal.SIGCONT)
    assert first.wait() == 0
    assert list(pd.read_csv("out/samples.csv")["status"]) == ["done", "done"]


def test_only_added_samples_extend_a_study(program):
    write_study(samples=2)
    program.table(*RUN, "out")
    rows, before = Path("out/samples.csv").read_text(), written("out")

    write_study(samples=3, rate="6e14")
    assert "cooling_rate_K_per_s was 5e14, and is now 6e14" in program.refused(*RUN, "out")
    write_study(samples=1)
    assert "it has 2 samples" in program.refused(*RUN, "out")
    write_study(samples=3)
    assert "To run: 1 sample " in program.run(*RUN, "out", "--dry-run").stderr
    assert len(program.table(*RUN, "out")) == 3
    assert Path("out/samples.csv").read_text().startswith(rows)
    assert before.items() < written("out").items()

    write_study(samples=1, rate="6e14")
    assert len(program.table(*RUN, "out", "--overwrite")) == 1
    assert len(written("out")) == 1


def test_failed_and_uncovered_samples_are_recorded_and_the_rest_run(program):
    # Tungsten does not melt at 2,000 K, and the potential has no beryllium.
    Path("designs.csv").write_text("formula,p_glass\nW90Ta10,0.1\nZr60Be40,0.9\nCu50Zr50,0.9\n")
    write_study(composition='formulas = "designs.csv"', quench="melt_temperature_K = 2000")
    done = program.run(*RUN, "out")
    assert done.returncode == 0
    assert done.stderr.index("Zr60Be40 (no Be)") < done.stderr.index("Sample 1 failed")
    samples = pd.read_csv("out/samples.csv")
    assert list(samples["status"]) == ["failed", "not covered", "done"]
    assert "did not melt" in samples["note"][0]
    assert list(samples["uts_GPa"].notna()) == [False, False, True]
    report = program.run("study", "report", "out")
    assert "no regression yet" in report.stderr and "also differ in temperature_K" in report.stderr
    assert list(program.table("study", "report", "out")["samples"]) == [0, 0, 1]
    assert program.run(*RUN, "out", "--only", 1).returncode == 1

    write_study(samples=1, composition='formulas = ["Zr60Be40"]')
    assert "covers none" in program.refused(*RUN, "none")


def test_a_study_is_reported_fitted_and_kept_apart_from_measurements(program):
    write_study(samples=18)
    # Gentler, since so small a sample rings.
    gentle = Path("study.toml").read_text().replace("3e10", "1e10").replace("300]", "100]")
    Path("study.toml").write_text(gentle + "[analysis]\nelastic_strain = 0.04\n")
    program.table(*RUN, "out")
    samples = pd.read_csv("out/samples.csv")
    assert set(PAPER_FEATURES) < set(samples.columns)
    assert (samples["source"] == "simulation").all()

    assert set(program.table("study", "report", "out")["method"]) >= {"linear", "ridge", "lasso"}
    page = Path("out/report.html").read_text()
    for title in ["Mean curve of 18", "rank correlation", "uts_GPa against temperature_K", "RMSE"]:
        assert title in page
    statistics = program.table("study", "report", "out", "--table", "statistics")
    assert list(statistics["column"]) == PAPER_FEATURES
    mean = program.table("study", "report", "out", "--table", "mean_curve")
    curves = map(pd.read_csv, Path("out").glob("samples/*/pull/curve.csv"))
    stresses = [np.interp(mean["strain"], c["strain"], c["stress_GPa"]) for c in curves]
    assert np.allclose(mean["stress_GPa"], np.mean(stresses, axis=0))
    assert np.allclose(mean["stress_sd_GPa"], np.std(stresses, axis=0, ddof=1))

    # Measured again without the rest of the pull, a sample has the study's own E and ratio.
    predictors = "temperature_K,youngs_modulus_GPa,poisson_ratio"
    program.table(
        *f"regress out/samples.csv --predictors {predictors} --folds 3 --output own.json".split(),
        *["--responses", "uts_GPa"],
    )
    row = samples.iloc[4]
    measured = program.table(
        *["plasticity", "out/samples/0005/quench/final.data", "--model", "own.json"],
        *["--temperature", row["temperature_K"], "--seed", row["seed"]],
    ).iloc[0]
    for column in ["youngs_modulus_GPa", "poisson_ratio"]:
        assert measured[column] == pytest.approx(row[column])
    assert measured["domain"] == "inside"

    Path("lab.csv").write_text("formula,youngs_modulus_GPa\nCu50Zr50,85\n")
    message = program.refused("train", "out/samples.csv", "lab.csv", "--output", "pooled.model")
    assert "cannot be pooled" in message


def test_status_needs_no_download(program, root):
    Path("copied").mkdir()
    shutil.copy(root / "studies/cu-zr/study.toml", "copied/plan.toml")
    assert program.table("study", "status", "copied").loc[0, "pending"] == 100
