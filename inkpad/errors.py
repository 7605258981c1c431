"""The errors that users see. Each message names its cause, and never a flag or a button.

Where the next step depends on the interface, the error has a class of its own, and `cli.advice` and `app.advice` each
give that step in their own terms.
"""

from pathlib import Path
from typing import Literal, NamedTuple


class InkpadError(Exception):
    """Base of every error that inkpad raises on purpose."""


class InkError(InkpadError):
    """Ink that cannot be read or learned from."""


class TextError(InkpadError):
    """Text that cannot be written."""


class HandError(InkpadError):
    """A hand that is missing, damaged, frozen or wrongly named."""


class SettingError(InkpadError):
    """A setting outside its range."""


class FileError(InkpadError):
    """A file that cannot be read or saved."""


class BackendError(InkpadError):
    """A back end that was asked for and cannot run."""


class ModelError(InkpadError):
    """Models that are missing, damaged or cannot be trained."""


class PrintError(InkpadError):
    """A printer that is missing, or that refuses a job."""


class NoSuchHandError(HandError):
    """No hand has that name."""


class BinnedHandError(NoSuchHandError):
    """The hand of that name was deleted, and can still be put back."""


class WhichHandError(HandError):
    """No hand was named, and there are several."""


class FrozenHandError(HandError):
    """A change to a hand that is frozen."""


class NoSuchTemplateError(SettingError):
    """No template has that name."""


class NoSuchFieldError(SettingError):
    """A name that is not that of one field of a form."""


class NameTakenError(FileError):
    """Saving would replace a file. Pass `overwrite=True` to allow that."""


class DamagedError(FileError):
    """A file that inkpad stored, and that is no longer as it was saved. `rescue` saves what is sound in it."""

    path: Path | None = None  # Where something may be rescued from it.


class DamagedHandError(DamagedError, HandError):
    """A hand's file that is no longer as it was saved."""


class NewerError(FileError):
    """A file that a later inkpad stored. It is never changed."""


class NewerHandError(NewerError, HandError):
    """A hand that a later inkpad stored."""


class Reading(NamedTuple):
    """One way to read a file."""

    encoding: str
    name: str  # Such as "Central European".
    example: str  # Some of its words, read this way.


class EncodingError(FileError):
    """Text that could be in several code pages. Pass the `encoding` of whichever of its `readings` is right."""

    def __init__(self, message: str, readings: list[Reading]) -> None:
        super().__init__(message)
        self.readings = readings


class Finding(NamedTuple):
    """Something that the proof of a merge has to say."""

    row: int  # As the spreadsheet numbers it, or 0 for the whole list.
    label: str  # Whose row it is.
    text: str
    level: Literal["fault", "doubt", "note"]  # A fault cannot be written, a doubt may be right, a note stops nothing.
    respelt: bool = False  # It suggests another spelling, which can be taken.

    def __str__(self) -> str:
        whose = f" ({self.label[:40]!r})" if self.label and self.label[:40] not in self.text else ""
        return f"row {self.row}: {self.text}{whose}" if self.row else self.text


class ProofError(TextError):
    """Rows of a list that would make wrong cards, or might."""

    MOST_NAMED = 25

    def __init__(self, list_name: str, findings: list[Finding], notes: list[Finding]) -> None:
        lines, more = list(map(str, findings[: self.MOST_NAMED])), len(findings) - self.MOST_NAMED
        lines += [f"and {more:,} more"] * (more > 0)
        super().__init__("\n  ".join([f"nothing was written, because of these rows of {list_name}:", *lines]))
        self.findings, self.notes = findings, notes


class NoSuchPersonError(TextError):
    """Nobody in the address book has that name."""


class DoubtfulAddressError(TextError):
    """An imported address that has not yet been checked."""


class UnwritableError(TextError):
    """Characters that the hand cannot write until it is taught them."""


class SeveralWritersError(InkError):
    """Writing by several people, with nothing to say which of them the hand is."""


class StrangerError(InkError):
    """Writing that does not look like the hand that it was to join."""


class UnlabelledError(InkError):
    """Writing that does not say what it reads."""


class OutOfReachError(SettingError):
    """Writing nearer to the paper's edge than the printer can print."""


class NoSuchPaperError(PrintError):
    """A size that the printer lacks, on a page too large for its usual paper."""


class NoWindowError(SettingError):
    """A window that cannot be opened."""


class NoPinError(SettingError):
    """A kiosk's settings with no usable PIN."""
