"""Runs a command, shows its progress, and turns its result into a pandas frame."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._values import Run, option_values

__all__ = ["Run", "keyword", "run_simulation", "run_table"]

_COMMANDS = {command.name: command for command in _core.commands()}


def keyword(option: _core.Option) -> str:
    """The option's name as an argument of a function."""
    name = option.name.replace("-", "_")
    return f"{name}_" if name in ("from", "lambda", "yield") else name


def _wait(job: _core.Job, quiet: bool) -> None:
    done = False
    while not done:
        done = job.wait(0.1)
        output = job.take_output()
        if output and not quiet:
            print(output, end="", file=sys.stderr, flush=True)


def _cells(cells: Any, whole: bool) -> Any:
    if isinstance(cells, list):
        return pd.array([text or None for text in cells], dtype=object)
    if not whole:
        return cells
    return pd.array(cells, dtype="Int64") if np.isnan(cells).any() else cells.astype(np.int64)


def _run(name: str, arguments: dict[str, Any]) -> tuple[pd.DataFrame, _core.Frame | None]:
    command = _COMMANDS[name]
    values = {
        option.name: option_values(option, arguments[keyword(option)], arguments.get("basis"))
        for option in command.options
    }
    job = _core.Job(command, values, sys.stderr.isatty() or "ipykernel" in sys.modules)
    try:
        _wait(job, arguments["quiet"])
    except BaseException:
        # The work gets to save its checkpoint before Ctrl-C goes on up.
        job.stop()
        _wait(job, arguments["quiet"])
        raise
    columns, notes, frame = job.finish()
    if notes and not arguments["quiet"]:
        print(*notes, sep="\n", file=sys.stderr)
    table = pd.DataFrame({name: _cells(cells, whole) for name, cells, whole in columns}, copy=False)
    table.attrs["notes"] = notes
    return table, frame


def run_table(name: str, arguments: dict[str, Any]) -> pd.DataFrame:
    return _run(name, arguments)[0]


def run_simulation(name: str, arguments: dict[str, Any]) -> Run:
    summary, frame = _run(name, arguments)
    return Run(summary, Path(arguments["output"] or ""), frame)
