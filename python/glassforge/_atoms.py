"""Between ase.Atoms and the library's frames. ASE is imported only when it is used."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from . import _core

if TYPE_CHECKING:
    from ase import Atoms


def to_frame(atoms: Atoms) -> _core.Frame:
    from ase import units

    velocities = atoms.get_velocities() * units.fs if atoms.has("momenta") else np.empty((0, 3))
    return _core.make_frame(
        atoms.cell.array,
        atoms.pbc.tolist(),
        atoms.get_chemical_symbols(),
        atoms.positions,
        velocities,
    )


def to_atoms(frame: _core.Frame) -> Atoms:
    from ase import Atoms, data, units

    cell, periodic, symbols, types, positions, velocities = frame.arrays()
    numbers = np.array([data.atomic_numbers[symbol] for symbol in symbols])[types]
    atoms = Atoms(numbers=numbers, positions=positions, cell=cell, pbc=periodic)
    if len(velocities):
        atoms.set_velocities(velocities / units.fs)
    return atoms
