"""Writes python/glassforge/_commands.py from the commands' declarations in C++.

After changing a command's options:

    PYTHONPATH=build/python build/venv/bin/python tools/generate_python_commands.py
"""

import json
import textwrap
from pathlib import Path

from glassforge import _core
from glassforge._call import keyword

TARGET = Path(__file__).resolve().parent.parent / "python/glassforge/_commands.py"
SIMULATIONS = ("md", "quench", "pull")
TYPES = {
    _core.Kind.integer: "int",
    _core.Kind.number: "float",
    _core.Kind.text: "Text",
    _core.Kind.formula: "Formula",
    _core.Kind.path: "PathLike",
    _core.Kind.table: "TableLike",
    _core.Kind.structure: "Structure",
}
HEADER = '''"""Written by tools/generate_python_commands.py: do not edit."""

# fmt: off
# ruff: noqa: E501, I001

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import pandas as pd

from ._call import run_simulation, run_table
from ._values import Formula, PathLike, Run, Structure, TableLike, Text, Texts
'''


def parameter(option: _core.Option) -> str:
    if option.kind is _core.Kind.flag:
        return f"{keyword(option)}: bool = False"
    annotation = f"Literal{json.dumps(option.choices)}" if option.choices else TYPES[option.kind]
    if option.many:
        annotation = "Texts" if annotation == "Text" else f"{annotation} | Iterable[{annotation}]"
    return f"{keyword(option)}: {annotation}" + ("" if option.required else " | None = None")


def wrapped(text: str, indent: int, hanging: int = 0) -> str:
    return textwrap.fill(
        text.replace("\\", "\\\\"),
        96,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_on_hyphens=False,
    )


def described(option: _core.Option) -> str:
    default = f" (default: {option.fallback})" if option.fallback else ""
    return wrapped(f"{keyword(option)}: {option.help.rstrip('.')}{default}.", 8, 4)


def function_name(command: _core.Command) -> str:
    return command.name.replace(" ", "_")


def function(command: _core.Command) -> str:
    options = sorted(command.options, key=lambda option: not option.positional)
    parameters = [parameter(option) for option in options] + ["quiet: bool = False"]
    parameters.insert(sum(option.positional for option in options), "*")
    simulates = command.name in SIMULATIONS
    runner = "run_simulation" if simulates else "run_table"
    return "\n".join(
        [
            f"def {function_name(command)}(",
            *(f"    {line}," for line in parameters),
            f") -> {'Run' if simulates else 'pd.DataFrame'}:",
            wrapped(f'"""{command.summary.rstrip(".")}.', 4),
            "",
            wrapped(f"On the command line: {command.example}", 4, 4),
            "",
            "    Args:",
            *map(described, options),
            "        quiet: Show no progress and no notes. The table keeps them in attrs['notes'].",
            '    """',
            f'    return {runner}("{command.name}", locals())',
        ]
    )


def module_text() -> str:
    commands = _core.commands()
    names = "".join(f'    "{function_name(command)}",\n' for command in commands)
    return "\n\n\n".join([f"{HEADER}\n__all__ = [\n{names}]", *map(function, commands)]) + "\n"


if __name__ == "__main__":
    TARGET.write_text(module_text())
