"""Checks and settings of the process: OpenMP, the console's encoding and garbage collection."""

import atexit
import ctypes
import gc
import io
import sys
from importlib.util import find_spec
from pathlib import Path

from preflight.errors import PreflightError

# By library suffix: the OpenMP runtime that LightGBM links, and how to install it
_OPENMP_RUNTIMES = {
    ".dylib": ("libomp", "brew install libomp"),
    ".so": ("libgomp", "apt-get install libgomp1"),
    ".dll": ("vcomp140.dll", "winget install Microsoft.VCRedist.2015+.x64"),
}


def require_openmp() -> None:
    """Raise a one-line error if LightGBM's library cannot load the system's OpenMP runtime."""
    spec = find_spec("lightgbm")
    if spec is None or spec.origin is None:
        return
    # Windows wheels keep the library in bin/, and the others in lib/.
    for library in Path(spec.origin).parent.glob("*/lib_lightgbm.*"):
        if library.suffix not in _OPENMP_RUNTIMES:
            continue
        runtime, command = _OPENMP_RUNTIMES[library.suffix]
        try:
            ctypes.CDLL(str(library))
        except OSError as error:
            # Windows does not name the dependency that it could not find.
            if runtime in str(error) or library.suffix == ".dll":
                raise PreflightError(
                    f"LightGBM and XGBoost need {runtime}. Install it with: {command}"
                ) from error


def set_stdout_error_handler() -> None:
    """Make stdout write "?" for a character that it cannot encode, instead of raising."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def can_encode_for_stdout(text: str) -> bool:
    """Return whether the encoding of stdout has every character of `text`."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding) == text


def skip_garbage_collection_at_exit() -> None:
    """Spare the interpreter its last traversal of every module, which takes 0.2 seconds."""
    atexit.register(gc.freeze)
