"""Rows as people type them: "4, 7-9, 30-"."""

import re
from collections.abc import Sequence

from inkpad.errors import SettingError


def chosen_rows(typed: str, rows: Sequence[int]) -> set[int]:
    """Those of `rows` that are meant. "all" means all."""
    chosen: set[int] = set()
    for span in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-\u2013]\s*", "-", typed.replace("all", "0-")))):
        if not (found := re.fullmatch(r"(\d{1,9})(-(\d{1,9})?)?", span)):
            raise SettingError(f"cannot read the rows {typed!r}; give them like 4,7-9")
        first, last = int(found[1]), int(found[3] or max(rows)) if found[2] else int(found[1])
        if not (within := {row for row in rows if first <= row <= last}):
            raise SettingError(f"there is no row {span}; the rows run from {min(rows)} to {max(rows)}")
        chosen |= within
    if not chosen:
        raise SettingError("give the rows, like 4,7-9")
    return chosen
