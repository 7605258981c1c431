"""Writes typed text in a person's own handwriting.

>>> Hand.load("demo-cursive").write("Happy birthday!").save("card.pdf")
"""

import importlib.util
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inkpad.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """`inkpad.api` loads at first use, so that a command starts with only the modules that it needs."""
        if importlib.util.find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)  # A package that is about to be imported.
        return getattr(importlib.import_module(f"{__name__}.api"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
