from enum import Enum
from typing import Any

from numpy import float64
from numpy.typing import NDArray

_Array = NDArray[float64]

version: str

class Error(Exception): ...
class InputError(Error, ValueError): ...

class Kind(Enum):
    flag = 0
    integer = 1
    number = 2
    text = 3
    formula = 4
    path = 5
    table = 6
    structure = 7

class Option:
    name: str
    kind: Kind
    help: str
    fallback: str
    choices: list[str]
    positional: bool
    required: bool
    many: bool

class Command:
    name: str
    summary: str
    example: str
    options: list[Option]

def commands() -> list[Command]: ...

class Frame:
    def arrays(self) -> tuple[_Array, list[bool], list[str], list[int], _Array, _Array]: ...

def make_frame(
    cell: _Array, periodic: list[bool], symbols: list[str], positions: _Array, velocities: _Array, /
) -> Frame: ...
def box_axes(cell: _Array, /) -> _Array: ...

class Job:
    def __init__(self, command: Command, values: dict[str, list[Any]], in_place: bool, /): ...
    def wait(self, seconds: float, /) -> bool: ...
    def stop(self) -> None: ...
    def take_output(self) -> str: ...
    def finish(self) -> tuple[list[tuple[str, Any, bool]], list[str], Frame | None]: ...

class ForceField:
    def __init__(self, potential: str, double_precision: bool, threads: int, /): ...
    def evaluate(self, frame: Frame, /) -> tuple[float, _Array, list[float]]: ...
