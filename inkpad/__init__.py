"""Writes typed text in a person's own handwriting.

>>> Hand.load("demo-cursive").write("Happy birthday!").save("card.pdf")
"""

from inkpad.document import Document
from inkpad.errors import BackendError, FileError, HandError, InkError, InkpadError, ModelError, SettingError, TextError
from inkpad.hand.hand import Enrolment, Hand
from inkpad.hand.identifying import identify
from inkpad.hand.record import Session
from inkpad.hand.store import Store
from inkpad.ink.ink import Ink, Sample
from inkpad.page.settings import Page
from inkpad.runtime.models import use_backend
from inkpad.workflows.fonts import save_font

__all__ = [
    "BackendError",
    "Document",
    "Enrolment",
    "FileError",
    "Hand",
    "HandError",
    "Ink",
    "InkError",
    "InkpadError",
    "ModelError",
    "Page",
    "Sample",
    "Session",
    "SettingError",
    "Store",
    "TextError",
    "identify",
    "save_font",
    "use_backend",
]
