"""An ASE calculator on glassforge's force kernel."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal

import numpy as np
from ase import Atoms, units
from ase.calculators import calculator
from ase.stress import full_3x3_to_voigt_6_stress

from . import _core
from ._atoms import to_frame


class Calculator(calculator.Calculator):
    """Energy, forces and stress from an embedded-atom potential.

    Args:
        potential: A name such as "zhou2004", or an eam/alloy or eam/fs file.
        precision: "double" is smooth enough for tight optimisation and finite differences;
            "mixed" is faster.
        threads: By default, the cores that this process may use.
    """

    implemented_properties = ["energy", "free_energy", "forces", "stress"]

    def __init__(
        self,
        potential: str | os.PathLike[str],
        precision: Literal["double", "mixed"] = "double",
        threads: int | None = None,
    ) -> None:
        super().__init__()
        if precision not in ("double", "mixed"):
            raise _core.InputError(f"precision: {precision!r} is not one of double, mixed")
        self._field = _core.ForceField(os.fspath(potential), precision == "double", threads or 0)

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = tuple(calculator.all_changes),
    ) -> None:
        super().calculate(atoms, properties, system_changes)
        assert self.atoms is not None
        sample = self.atoms
        has_cell = sample.cell.rank == 3
        if not has_cell:
            # A molecule or a slab has no edge along its open axes, and any length serves there.
            sample = sample.copy()
            sample.center(vacuum=10, axis=np.flatnonzero(sample.cell.lengths() == 0).tolist())
        energy, forces, (xx, yy, zz, xy, xz, yz) = self._field.evaluate(to_frame(sample))
        # The library works in a box of its own orientation.
        axes = _core.box_axes(sample.cell.array)
        self.results = {"energy": energy, "free_energy": energy, "forces": forces @ axes}
        if has_cell:
            stress = axes.T @ np.array([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]) @ axes
            self.results["stress"] = full_3x3_to_voigt_6_stress(stress) * units.GPa
