"""The program that the tests drive, and the build folder that it lies in, if it lies in one."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("OMBRO_PROGRAM", ROOT / "build/bin/ombro")).resolve()
_CACHE = PROGRAM.parents[1] / "CMakeCache.txt"
BUILD = _CACHE.parent if _CACHE.exists() else None
IS_SANITIZED = bool(BUILD) and "OMBRO_SANITIZE:BOOL=ON" in _CACHE.read_text(encoding="utf-8")
