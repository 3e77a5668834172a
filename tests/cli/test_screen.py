"""`screen`: its streamed statistics against pandas on the alloys that it writes out."""

import re

import pandas as pd
import pytest

E, YIELD = "youngs_modulus_GPa", "yield_strength_GPa"
SCREEN = ("screen", "--model", "paper", "--count", 30000)


def shares(formula):
    return {symbol: float(x) for symbol, x in re.findall(r"([A-Z][a-z]?)([\d.]+)", formula)}


def test_statistics_are_those_of_the_alloys(program):
    means = program.table(*SCREEN, "--output", "all.csv")
    alloys = pd.read_csv("all.csv")
    parts = alloys.formula.map(shares)
    alloys["components"] = parts.map(len)
    assert alloys.formula.nunique() == means.alloys.sum() == 30000
    assert set(alloys.components) == set(range(2, 8))
    assert means.base_element.nunique() == 32

    by_count = alloys.groupby("components")
    assert list(program.table(*SCREEN, "--table", "components")[E]) == pytest.approx(
        list(by_count[E].mean())
    )
    variance = program.table(*SCREEN, "--table", "variance").set_index("property")
    explained = by_count[YIELD].transform("mean").var() / alloys[YIELD].var()
    assert variance.by_components_percent[YIELD] == pytest.approx(100 * explained)

    best = program.table(*SCREEN, "--table", "best")
    assert list(best[best.highest == "E"][E]) == list(by_count[E].nlargest(3))
    assert best.p_glass.between(0, 1).all()


def test_the_base_element_has_the_most_atoms(program):
    space = ("--elements", "Zr,cu", "--step", 20, "--model", "paper")
    means = program.table("screen", *space).set_index("base_element")
    predicted = program.table("predict", "Zr60Cu40", "Zr80Cu20", "--model", "paper")
    assert list(means.alloys) == [2, 2]
    assert means[E]["Zr"] == pytest.approx(predicted[E].mean())


def test_the_seed_matters_and_threads_do_not(program):
    one = program.table(*SCREEN, "--threads", 1)
    assert one.equals(program.table(*SCREEN, "--threads", 3))
    assert not one.equals(program.table(*SCREEN, "--seed", 2))


def test_glasses_are_likely_and_within_the_domain(program):
    space = ("--elements", "Zr,Cu,Al,Ni,Mo,B", "--components", "2:3")
    glasses = program.table("screen", *space, "--table", "glasses")
    assert {"E", "yield"} == set(glasses.highest)
    assert (glasses.p_glass >= 0.5).all()
    assert set(glasses.domain) == {"inside"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--step", 7), "does not divide"),
        (("--components", "5:2"), "--components '5:2'"),
        (("--elements", "Zr,Mm"), "'Mm'"),
        (("--model", "paper", "--properties", "Tg"), "cannot predict Tg"),
    ],
)
def test_bad_options(program, options, cause):
    assert cause in program.refused("screen", *options)
