"""The names that `import inkpad` offers: a call for all that a command does."""

from inkpad.document import Document
from inkpad.errors import (
    BackendError,
    DamagedError,
    EncodingError,
    FileError,
    HandError,
    InkError,
    InkpadError,
    ModelError,
    NewerError,
    PrintError,
    ProofError,
    SettingError,
    TextError,
)
from inkpad.hand.blending import Blend
from inkpad.hand.hand import Enrolment, Hand
from inkpad.hand.identifying import identify
from inkpad.hand.missing import Missing, missing_letters
from inkpad.hand.record import Session
from inkpad.hand.sharing import SharedHand
from inkpad.hand.shoebox.sorting import sort_writing
from inkpad.hand.store import Store
from inkpad.hand.teaching import borrow, teach
from inkpad.ink.ink import Ink, Sample
from inkpad.page.settings import Page
from inkpad.page.templates import load_template
from inkpad.printing.printer import Printer
from inkpad.render.finish import Finish
from inkpad.render.plotter import Plotter
from inkpad.runtime.models import use_backend
from inkpad.tablet.recorder import record
from inkpad.text.emphasis import emphasise
from inkpad.userfiles.documents import read_text
from inkpad.workflows.addresses.book import AddressBook, Contact
from inkpad.workflows.addresses.envelopes import address_fields, make_envelope
from inkpad.workflows.banking.bank import Bank
from inkpad.workflows.banking.family_sheet import family_sheet, save_family_sheet
from inkpad.workflows.capture.prompts import save_prompt_sheet
from inkpad.workflows.cards.making import make_card
from inkpad.workflows.cards.scribe import Scribe
from inkpad.workflows.datasets import write_dataset
from inkpad.workflows.diagnostics import check_machine
from inkpad.workflows.filling.filling import fill_form
from inkpad.workflows.filling.forms import read_form
from inkpad.workflows.fonts import save_font
from inkpad.workflows.keeping.bin import Bin
from inkpad.workflows.keeping.rescuing import rescue
from inkpad.workflows.merge.contact_sheet import save_contact_sheet
from inkpad.workflows.merge.exporting import export_job
from inkpad.workflows.merge.merging import edit_job, list_job, mail_merge, redraw_job
from inkpad.workflows.merge.plans import Plan
from inkpad.workflows.messaging import copy_picture, email_draft
from inkpad.workflows.transcribing import Transcript, read

__all__ = [
    "AddressBook",
    "BackendError",
    "Bank",
    "Bin",
    "Blend",
    "Contact",
    "DamagedError",
    "Document",
    "EncodingError",
    "Enrolment",
    "FileError",
    "Finish",
    "Hand",
    "HandError",
    "Ink",
    "InkError",
    "InkpadError",
    "Missing",
    "ModelError",
    "NewerError",
    "Page",
    "Plan",
    "Plotter",
    "PrintError",
    "Printer",
    "ProofError",
    "Sample",
    "Scribe",
    "Session",
    "SettingError",
    "SharedHand",
    "Store",
    "TextError",
    "Transcript",
    "address_fields",
    "borrow",
    "check_machine",
    "copy_picture",
    "edit_job",
    "email_draft",
    "emphasise",
    "export_job",
    "family_sheet",
    "fill_form",
    "identify",
    "list_job",
    "load_template",
    "mail_merge",
    "make_card",
    "make_envelope",
    "missing_letters",
    "read",
    "read_form",
    "read_text",
    "record",
    "redraw_job",
    "rescue",
    "save_contact_sheet",
    "save_family_sheet",
    "save_font",
    "save_prompt_sheet",
    "sort_writing",
    "teach",
    "use_backend",
    "write_dataset",
]
