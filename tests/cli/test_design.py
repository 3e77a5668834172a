"""The design command with the bundled model. Most searches are cut short, to be quick."""

import io
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

SHORT = ("--evaluations", 8000)
E, YIELD = "youngs_modulus_GPa", "yield_strength_GPa"


def shares(table):
    parts = table.formula.str.extractall(r"(?P<element>[A-Z][a-z]?)(?P<percent>[\d.]+)")
    parts = parts.droplevel("match").astype({"percent": float})
    return parts.pivot(columns="element", values="percent").fillna(0)


def test_the_first_example_lists_varied_likely_glasses(program):
    table = program.table("design", "--want", "E>=180", "--want", "yield>=3.5")
    assert len(table) == 20
    assert (table[E] >= 180).all() and (table[YIELD] >= 3.5).all()
    assert (table.domain == "inside").all() and (table.p_glass >= 0.7).all()
    assert table.p_success.is_monotonic_decreasing and (table.p_success <= table.p_glass).all()
    for first, second in itertools.combinations(shares(table).to_numpy(), 2):
        assert np.abs(first - second).sum() / 2 >= 10
    predicted = program.table("predict", *table.formula)
    pd.testing.assert_frame_equal(table[predicted.columns], predicted)


@pytest.mark.parametrize("caution, column", [(0, YIELD), (1, YIELD + "_low")])
def test_a_small_space_gives_the_optimum_of_predict(program, caution, column):
    grid = [(cu, al) for cu in range(0, 101, 5) for al in range(0, 101 - cu, 5)]
    formulas = [f"Zr{100 - cu - al}Cu{cu}Al{al}" for cu, al in grid]
    every = program.table("predict", *formulas)
    fit = every[(every.domain == "inside") & (every.p_glass >= 0.7)]
    space = ("--elements", "Zr,Cu,Al", "--step", 5)
    table = program.table("design", "--maximize", "yield", *space, "--caution", caution)
    assert table.formula[0] == fit.formula[fit[column].idxmax()]


def test_the_front_keeps_to_its_limits_and_none_of_it_is_dominated(program):
    goals = ("--maximize", "yield", "--minimize", "price")
    limits = ("--elements", "Fe,Co,B,Si,Nb", "--range", "B=10:25", "--components", "3:4")
    front = program.table("design", *goals, *limits, *SHORT, "--table", "front")
    assert len(front) > 5
    assert front[YIELD].is_monotonic_decreasing and front.price_USD_kg.is_monotonic_decreasing
    percents = shares(front)
    assert set(percents) <= {"Fe", "Co", "B", "Si", "Nb"} and percents.B.between(10, 25).all()
    assert (percents > 0).sum(axis=1).between(3, 4).all()


def test_the_terminal_shows_the_weighing_sheet(program):
    command = ("design", "--base", "Zr", "--exclude", "Be,Ni", "--want", "Dmax>=5", *SHORT)
    shown = program.run(*command, "--maximize", "elastic_limit", "--charge-g", 20).stdout
    assert "grams for 20 g" in shown and max(map(len, shown.splitlines())) <= 100


def test_a_target_is_met_closely(program):
    table = program.table("design", "--want", "yield=4", "--want", "E>=180", "--top", 5, *SHORT)
    assert table[YIELD].values == pytest.approx(4, rel=0.02)


def test_an_impossible_request_lists_nothing_and_names_the_nearest(program):
    command = ("design", "--want", "E>=600", *SHORT)
    done = program.run(*command, "--format", "csv")
    assert done.returncode == 0 and pd.read_csv(io.StringIO(done.stdout)).empty
    closest = program.table(*command, "--table", "closest")
    assert "No alloy meets the request" in done.stderr and closest.formula[0] in done.stderr
    assert (closest.falls_short == "E>=600 GPa").all() and (closest.domain == "inside").all()


@pytest.mark.parametrize("model", ["default", "paper"])
def test_known_crystals_are_not_offered(program, model):
    crystals = ["CoCrFeMnNi", "TiZrNbHfTa", "NbMoTaW", "Fe70Cr20Ni10", "Mo80B20"]
    Path("list.csv").write_text("\n".join(["formula", *crystals, "Cu50Zr50"]))
    command = ("design", "--input", "list.csv", "--want", "E>=40", "--model", model)
    assert list(program.table(*command).formula) == ["Cu50Zr50"]
    assert len(program.table(*command, "--table", "closest")) == len(crystals)


@pytest.mark.parametrize("glass, failure", [("bulk", "not_bulk"), ("ribbon", "crystal")])
def test_a_model_of_rods_or_ribbons_alone_borrows_the_other_chance(program, glass, failure):
    copper = np.arange(30, 90, 5)
    formulas = [f"Cu{x}Zr{100 - x}" for x in copper]
    classes = np.where(copper < 60, glass, failure)
    pd.DataFrame({"formula": formulas, E: 55 + copper / 2, "glass": classes}).to_csv("mine.csv")
    program.table("train", "mine.csv", "--output", "my.model")
    table = program.table("design", "--model", "my.model", "--want", "E>=70", "--top", 2)
    assert table.p_success.notna().all() and (table.p_bulk <= table.p_glass).all()
    assert shares(program.table("design", "--model", "my.model")).Cu[0] < 60


def test_near_improves_by_small_changes(program):
    command = ("design", "--near", "Zr55Cu30Al10Ni5", "--maximize", "yield", *SHORT)
    table = program.table(*command, "--max-change", 6)
    start = program.table("predict", "Zr55Cu30Al10Ni5")
    percents = shares(pd.concat([start, table], ignore_index=True))
    assert ((percents - percents.iloc[0]).abs().sum(axis=1) / 2 <= 6).all()
    assert len(table) > 0 and (table[YIELD + "_low"] > start[YIELD + "_low"][0]).all()


def test_exploring_goes_where_less_is_known(program):
    def width(*more):
        table = program.table("design", "--want", "yield>=2", "--top", 8, *SHORT, *more)
        return np.log(table[YIELD + "_high"] / table[YIELD + "_low"]).mean()

    assert width("--explore") > 1.3 * width()


def test_threads_change_nothing(program):
    command = ("design", "--maximize", "hardness", "--evaluations", 30000, "--format", "csv")
    alone = program.run(*command, "--threads", 1).stdout
    assert alone.count("\n") == 21 and alone == program.run(*command, "--threads", 3).stdout


def test_nearest_measured_alloys_follow_once_fetched(program, shared):
    command = ("design", "--elements", "Cu,Zr", "--want", "E>=70", "--top", 2, "--table", "nearest")
    assert "data fetch" in program.refused(*command)
    program.table("data", "fetch", "--from", shared / "data")
    nearest = program.table(*command)
    assert nearest[E].notna().all() and nearest.sources.notna().all() and len(nearest) == 6


def test_the_report_has_the_charts(program):
    goals = ("--maximize", "yield", "--minimize", "E", "--elements", "Zr,Cu,Al", "--step", 5)
    program.table("design", *goals, "--report", "design.html")
    page = Path("design.html").read_text()
    for title in ("Pareto front", "Candidates: yield", "Strength against modulus"):
        assert title in page


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (("--want", "E"), "in quotes"),
        (("--want", "hardness>=6"), "'6 GPa'"),
        (("--maximize", "beauty"), "is not a property"),
        (("--maximize", "E", "--minimize", "E"), "both"),
        (("--range", "B=10-25"), "B=10:25"),
        (("--exclude", "Xx"), "Xx"),
        (("--components", "2:40"), "1 to 12"),
        (("--base", "Zr", "--elements", "Cu", "--range", "Cu=60:70"), "no composition"),
        (("--max-change", 5), "--near"),
        (("--model", "paper", "--want", "Tg>=600"), "cannot predict Tg"),
    ],
)
def test_bad_requests_are_refused(program, arguments, cause):
    assert cause in program.refused("design", *arguments)
