from pathlib import Path

import numpy as np
import pytest
from ase.build import bulk
from ase.calculators.eam import EAM
from ase.calculators.fd import calculate_numerical_forces, calculate_numerical_stress
from ase.cluster import Icosahedron
from ase.filters import FrechetCellFilter
from ase.optimize import BFGS

from glassforge import InputError
from glassforge.ase import Calculator


def turned_alloy(first, second):
    atoms = bulk(first, "fcc", a=3.8).repeat(2)
    atoms.symbols[::3] = second
    atoms.rattle(0.1, seed=1)
    atoms.rotate(37, (1, 2, 3), rotate_cell=True)
    return atoms


def test_forces_and_stress_are_the_energys_derivatives_in_a_turned_cell():
    atoms = turned_alloy("Cu", "Zr")
    atoms.calc = Calculator("zhou2004")
    np.testing.assert_allclose(atoms.get_forces(), calculate_numerical_forces(atoms), atol=1e-4)
    np.testing.assert_allclose(atoms.get_stress(), calculate_numerical_stress(atoms), atol=1e-5)


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_it_agrees_with_ases_own_eam(precision):
    potential = Path("/usr/share/lammps/potentials/CuNi.eam.alloy")
    if not potential.exists():
        pytest.skip("LAMMPS's potentials are not installed")
    ours = turned_alloy("Cu", "Ni")
    theirs = ours.copy()
    ours.calc = Calculator(potential, precision)
    theirs.calc = EAM(potential=str(potential))
    assert ours.get_potential_energy() == pytest.approx(theirs.get_potential_energy(), abs=1e-3)
    np.testing.assert_allclose(ours.get_forces(), theirs.get_forces(), atol=3e-3)


def test_relaxed_copper_has_the_published_lattice_and_cohesion():
    atoms = bulk("Cu", a=3.5, cubic=True)
    atoms.calc = Calculator("zhou2004")
    BFGS(FrechetCellFilter(atoms), logfile=None).run(fmax=1e-4)
    assert atoms.cell.lengths() == pytest.approx([3.615] * 3, abs=0.002)
    assert atoms.get_potential_energy() / 4 == pytest.approx(-3.54, abs=0.005)


def test_a_cluster_needs_no_cell():
    cluster = Icosahedron("Cu", 2)
    boxed = cluster.copy()
    boxed.center(vacuum=8)
    boxed.pbc = True
    cluster.calc = boxed.calc = Calculator("zhou2004")
    np.testing.assert_allclose(cluster.get_forces(), boxed.get_forces(), atol=1e-9)


def test_an_element_that_the_potential_lacks_is_named():
    atoms = bulk("Si")
    atoms.calc = Calculator("zhou2004")
    with pytest.raises(InputError, match="Si"):
        atoms.get_potential_energy()
