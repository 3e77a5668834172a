"""The commands as Python functions."""

import os
import runpy
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from ase.build import bulk
from ase.io import read
from pymatgen.core import Composition

import glassforge as gf


def test_the_functions_are_those_of_the_commands(root):
    generator = runpy.run_path(root / "tools/generate_python_commands.py")
    assert generator["TARGET"].read_text() == generator["module_text"](), generator["__doc__"]


def test_predict_gives_what_the_command_line_prints(program):
    formulas = ["Cu50Zr50", "Pd40Ni40P20"]
    ours = gf.predict(formulas)
    theirs = program.table("predict", *formulas)
    assert list(ours.columns) == list(theirs.columns)
    numbers = ours.select_dtypes("number")
    np.testing.assert_allclose(numbers, theirs[numbers.columns], rtol=1e-12)


@pytest.mark.parametrize(
    "alloy",
    [
        {"Cu": 46, "Zr": 46, "Al": 8},
        {"Cu": 0.46, "Zr": 0.46, "Al": 0.08, "Ni": 0},
        Composition("Cu23Zr23Al4"),
        pd.Series(["(Cu50Zr50)92Al8"]),
        np.array(["Cu46Zr46Al8"]),
        pd.DataFrame({"formula": [Composition("Cu23Zr23Al4")]}),
    ],
)
def test_every_form_of_a_composition_is_one_alloy(alloy):
    pd.testing.assert_frame_equal(gf.predict(alloy), gf.predict("Cu46Zr46Al8"))


def test_errors_carry_the_command_lines_message(program):
    with pytest.raises(gf.InputError) as raised:
        gf.predict("Zr50Mm50")
    assert isinstance(raised.value, ValueError) and isinstance(raised.value, gf.Error)
    assert program.refused("predict", "Zr50Mm50") == f"glassforge: {raised.value}\n"


def test_a_frame_is_read_as_a_file_is():
    strain = np.linspace(0, 0.05, 501)
    stress_mpa = 1000 * np.where(strain < 0.02, 80 * strain, 1.6 + 8 * (strain - 0.02))
    result = gf.curve(pd.DataFrame({"Strain (%)": 100 * strain, "Stress (MPa)": stress_mpa}))
    assert result["youngs_modulus_GPa"][0] == pytest.approx(80, rel=1e-3)
    assert result["yield_strength_GPa"][0] == pytest.approx(1.618, rel=1e-3)
    assert np.isnan(result["flow_stress_GPa"][0])
    assert result.attrs["notes"]


def test_columns_are_views_of_the_librarys_memory():
    array = gf.structure(bulk("Cu", a=3.6).repeat(3), table="rdf").iloc[:, 0].to_numpy()
    while isinstance(array.base, np.ndarray):
        array = array.base
    assert not array.flags.owndata


def test_ase_atoms_serve_as_a_structure():
    summary = gf.structure(bulk("Cu", a=3.6), radii={"Cu": 1.35})
    assert summary["volume_per_atom_A3"][0] == pytest.approx(11.664)
    assert summary["atoms"].dtype == np.int64


def test_a_run_gives_its_sample_and_feeds_the_next(root):
    glass = root / "examples/glass.data"
    first = gf.md(glass, potential="zhou2004", ensemble="nve", steps=20, output="first")
    written = read("first/final.data", format="lammps-data")
    assert first.atoms.get_chemical_symbols() == written.get_chemical_symbols()
    assert first.atoms.get_volume() == pytest.approx(written.get_volume())
    assert first.atoms.get_temperature() == pytest.approx(written.get_temperature(), rel=1e-3)
    energies = [
        gf.energy(sample, potential="zhou2004", precision="double")["energy_eV"][0]
        for sample in (first, first.atoms, "first/final.data")
    ]
    assert energies == pytest.approx([energies[0]] * 3, rel=1e-7)


def test_ctrl_c_stops_a_long_call_that_released_the_gil(tmp_path):
    # A process started in the background inherits SIGINT as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is a Python thread, so it fires only if the call lets go of the GIL.
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        gf.quench("Cu50Zr50", potential="zhou2004", cooling_rate=1e13, output="q", threads=1)
    assert (tmp_path / "q/run.json").exists() and not (tmp_path / "q/final.data").exists()
