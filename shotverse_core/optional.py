"""Features whose libraries may not be installed."""

import importlib.util

from .errors import ShotVerseError


def require(feature: str, remedy: str, *modules: str) -> None:
    if missing := [name for name in modules if importlib.util.find_spec(name) is None]:
        raise ShotVerseError(f"{feature} needs {missing[0]}, which is not installed; {remedy}.")
