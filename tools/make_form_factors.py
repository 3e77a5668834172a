"""Writes the X-ray form factors of src/glassforge/analysis.

    pip install periodictable
    python tools/make_form_factors.py

The coefficients are those of Waasmaier and Kirfel, Acta Crystallographica A51, 416 (1995).
"""

from importlib.metadata import version
from pathlib import Path

from periodictable import cromermann, elements

LAST_ELEMENT = 96
OUTPUT = (
    Path(__file__).resolve().parent.parent / "src/glassforge/analysis/structure/form_factors.inc"
)


def main() -> None:
    lines = [
        f"// Written by tools/{Path(__file__).name} from periodictable {version('periodictable')}."
    ]
    for number in range(1, LAST_ELEMENT + 1):
        symbol = elements[number].symbol
        formula = cromermann.getCMformula(symbol)
        a, b = (", ".join(map(str, values)) for values in (formula.a, formula.b))
        lines.append(f"{{{{{a}}}, {{{b}}}, {formula.c}}},  // {symbol}")
    OUTPUT.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
