"""Turns Python objects into the values of a command's options. The library checks them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from . import _core
from ._atoms import to_atoms, to_frame

if TYPE_CHECKING:
    from ase import Atoms


@dataclass(frozen=True)
class Run:
    """A finished simulation. It can be passed on wherever a structure is wanted."""

    #: What the command line prints.
    summary: pd.DataFrame
    #: The folder with final.data, thermo.csv and run.json, and for a pull curve.csv.
    output: os.PathLike[str]
    _frame: _core.Frame | None = field(repr=False)

    @property
    def atoms(self) -> Atoms:
        """The final sample. Needs ASE."""
        return to_atoms(self._final_frame())

    def _final_frame(self) -> _core.Frame:
        if self._frame is None:
            raise _core.InputError("a dry run has no sample")
        return self._frame

    def _repr_html_(self) -> str:
        return self.summary.to_html()


class HasComposition(Protocol):
    """Such as a pymatgen structure."""

    @property
    def composition(self) -> Any: ...


PathLike: TypeAlias = "str | os.PathLike[str]"
#: "Cu50Zr50", {"Cu": 50, "Zr": 50}, or a pymatgen composition or structure.
Formula: TypeAlias = "str | Mapping[Any, float] | HasComposition"
TableLike: TypeAlias = "PathLike | pd.DataFrame"
Structure: TypeAlias = "PathLike | Atoms | Iterable[Atoms] | Run"
#: As typed on the command line; (2, 7) also serves for "2:7".
Text: TypeAlias = "PathLike | float | tuple[float, float]"
#: {"B": (10, 25)} also serves for ["B=10:25"].
Texts: TypeAlias = "Text | Iterable[Text] | Mapping[str, Text]"


def _is_pymatgen(value: Any) -> bool:
    return hasattr(value, "fractional_composition") or hasattr(value, "composition")


def formula_text(formula: Any, basis: str | None = None) -> str:
    if isinstance(formula, str):
        return formula
    if _is_pymatgen(formula):
        if basis == "wt":
            raise _core.InputError(
                "a pymatgen composition counts atoms, so basis='wt' cannot apply"
            )
        shares = getattr(formula, "composition", formula).fractional_composition
        formula = {symbol: 100 * share for symbol, share in shares.get_el_amt_dict().items()}
    if not isinstance(formula, Mapping):
        raise _core.InputError(f"{formula!r} is not a formula, a dict or a pymatgen composition")
    return "".join(
        f"{element}{np.format_float_positional(amount, precision=12, trim='-')}"
        for element, amount in formula.items()
        if amount != 0
    )


def _columns(table: pd.DataFrame, basis: str | None) -> dict[str, Any]:
    if not all(name is None for name in table.index.names):
        table = table.reset_index(allow_duplicates=True)
    columns: dict[str, Any] = {}
    for label, cells in table.items():
        if str(label) in columns:
            raise _core.InputError(f"the table has two columns named {label!r}")
        if pd.api.types.is_numeric_dtype(cells):
            columns[str(label)] = np.ascontiguousarray(cells.to_numpy(float, na_value=np.nan))
        else:
            columns[str(label)] = [
                cell if isinstance(cell, str) else _cell_text(cell, basis)
                for cell in cells.to_numpy(object, na_value="")
            ]
    return columns


def _cell_text(cell: Any, basis: str | None) -> str:
    return (
        formula_text(cell, basis) if isinstance(cell, Mapping) or _is_pymatgen(cell) else str(cell)
    )


def _is_atoms(value: Any) -> bool:
    return hasattr(value, "get_chemical_symbols")


def _frames(value: Any) -> list[_core.Frame]:
    if isinstance(value, Run):
        return [value._final_frame()]
    samples = list(value) if isinstance(value, Iterable) and not _is_atoms(value) else [value]
    if not samples or not all(map(_is_atoms, samples)):
        raise _core.InputError("a structure is a path, ase.Atoms, a list of them, or a Run")
    return [to_frame(atoms) for atoms in samples]


def _one_value(kind: _core.Kind, value: Any, basis: str | None) -> Any:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if kind is _core.Kind.formula:
        return formula_text(value, basis)
    if kind is _core.Kind.table:
        if not isinstance(value, pd.DataFrame):
            raise _core.InputError(
                f"a table is a path or a pandas frame, not {type(value).__name__}"
            )
        return _columns(value, basis)
    if kind is _core.Kind.structure:
        return _frames(value)
    return ":".join(map(str, value)) if isinstance(value, tuple) else str(value)


def option_values(option: _core.Option, value: Any, basis: str | None) -> list[Any]:
    kind = option.kind
    if value is None:
        return []
    if kind is _core.Kind.flag:
        return ["on"] if value else []
    if isinstance(value, Mapping) and kind is _core.Kind.text:
        return [f"{name}={_one_value(kind, item, basis)}" for name, item in value.items()]
    if isinstance(value, pd.DataFrame) and kind is _core.Kind.formula:
        if "formula" not in value:
            raise _core.InputError("the table has no column named 'formula'")
        value = value["formula"]
    is_single = isinstance(value, str | Mapping | pd.DataFrame) or _is_atoms(value)
    if not option.many or is_single or not isinstance(value, Iterable) or _is_pymatgen(value):
        value = [value]
    return [item if type(item) is str else _one_value(kind, item, basis) for item in value]
