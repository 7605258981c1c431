"""One file of every kind that inkpad stores, and all that it opens as."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from inkpad import Hand, Page, Plan, Sample, Scribe, Store, load_template, mail_merge
from inkpad.app import preferences
from inkpad.hand import record
from inkpad.printing import setups
from inkpad.storage import files
from inkpad.workflows.cards import typed_cards
from inkpad.workflows.editor import drafts
from inkpad.workflows.editor.editor import Editor
from inkpad.workflows.kiosk.config import StudyPlan
from inkpad.workflows.kiosk.ledger import Ledger
from inkpad.workflows.kiosk.study import Study
from inkpad.workflows.kiosk.vault import Vault
from inkpad.workflows.merge import jobs

LINES = "the quick brown fox jumps\nover a very lazy dog today"
LETTER = "Dear Sam,\nThank you for the flowers. They are by the window, and still look well."
CODE = "AAAA-CCCC-DDDD"

# Data that may not be passed on with inkpad.
OUTSIDE = Path(os.environ.get("INKPAD_TEST_DATA") or Path(__file__).parents[3] / "shared")


@dataclass(frozen=True)
class Stored:
    path: Path
    opened: Callable[[], object]  # Equal for as long as nothing in it has changed.


def lines(text=LINES):
    [sheet] = Hand.load("demo-print").write(text, Page("none"), seed=0).sheets
    return [Sample(line.text, line.ink) for line in sheet.lines]


def plain(value):
    return msgspec.msgpack.encode(value, enc_hook=lambda array: np.asarray(array).tobytes())


def ink_of(hand):
    return record.pack(hand.with_sessions(hand.sessions))


def hand():
    Hand.enroll("gran", *lines()).hand.keep_phrase(lines("Love, Gran")[0]).freeze()
    path = Store().path("gran")
    return Stored(path, lambda: ink_of(Store().read("gran", None)))


def shared_hand():
    Hand.load("demo-cursive").export(path := files.private_folder(files.home()) / "given.hand")
    return Stored(path, lambda: ink_of(record.unpack(path.read_bytes(), path, None)))


def draft():
    editor = Editor.blank(demo := Hand.load("demo-print"), Page("a5"))
    editor.insert(LETTER)
    files.save_file(
        path := files.private_folder(drafts.folder()) / "a.inkpad", drafts.pack(editor.draft), overwrite=False
    )
    return Stored(path, lambda: drafts.pack(drafts.read_draft(path, Store(), demo)[0]))


def card():
    written = Scribe(Hand.load("demo-print")).fill(template := load_template("note-card"), "Hi Jo", 1)
    wording = typed_cards.Wording({"message": "Hi Jo"}, 1, template=template.name)
    content = typed_cards.pack(typed_cards.TypedCard(template, wording, "demo-print", written.blocks, written.dynamics))
    files.save_file(path := files.private_folder(typed_cards.folder()) / "a.inkcard", content, overwrite=False)
    return Stored(path, lambda: typed_cards.pack(typed_cards.read_card(path)))


def job():
    (guests := files.private_folder(files.home()) / "guests.csv").write_text("name\nAnn\nBob\nCy\n")
    plan, output = Plan.of(load_template("note-card"), "Dear {name}"), files.home() / "cards.pdf"
    mail_merge(guests, plan, output, Scribe(Hand.load("demo-print")))
    return Stored(path := output.with_suffix(jobs.SUFFIX), lambda: jobs.pack_job(jobs.load_job(path)))


def preferred():
    preferences.change_preferences(switches=1, scan_s=2.5, hand="gran")
    return Stored(
        files.home() / "preferences.json", lambda: preferences.load_preferences(logging.getLogger("inkpad").warning)
    )


def printer():
    setups.save_setup("desk", setups.Setup(right=1.5, down=-2.25, duplex="manual"))
    return Stored(files.home() / "printers/desk.json", lambda: setups.load_setup("desk"))


def counts():
    for event in ("visits", "visits", "prints"):
        Ledger(files.home() / "kiosk").count(event)
    return Stored(files.home() / "kiosk/counts.json", lambda: Ledger(files.home() / "kiosk").days)


def kept_hand():
    vault = Vault(files.home() / "kiosk", 30)
    vault.keep(CODE, Hand.enroll("visitor", *lines()).hand.record)
    return Stored(next(vault.folder.glob("*.hand")), lambda: ink_of(vault.claim(CODE)))


def study_session():
    (study := Study(files.home() / "kiosk")).enrol(CODE)
    study.sitting(CODE, StudyPlan("I agree.", ("minimum",))).add(lines("minimum")[0], None)
    return Stored(next(study.folder.glob("*/*.zip")), lambda: plain(list(study.sessions())))


RESCUABLE = (hand, shared_hand, draft, card, job)
EVERY_KIND = (*RESCUABLE, preferred, printer, counts, kept_hand, study_session)


def flipped(content, bit):
    return content[: bit // 8] + bytes([content[bit // 8] ^ 1 << bit % 8]) + content[bit // 8 + 1 :]


def spoilt(content, random, cut):
    """Half of the flips fall near an end, where the headers are."""
    if cut:
        return content[: random.randrange(len(content))]
    bits = 8 * len(content)
    return flipped(content, random.choice([random.randrange(bits), random.randrange(-4000, 2000) % bits]))
