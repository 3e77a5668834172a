"""Design metallic glasses, and simulate how they deform.

Every command of the program is a function here, such as ``glassforge.predict(["Cu50Zr50"])``.
``glassforge.sklearn`` has scikit-learn estimators, and ``glassforge.ase`` an ASE calculator.
"""

from ._call import Run
from ._commands import *  # noqa: F403
from ._commands import __all__ as _command_names
from ._core import Error, InputError
from ._core import version as __version__

__all__ = ["Error", "InputError", "Run", "__version__"]
__all__ += _command_names
