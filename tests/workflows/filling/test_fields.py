"""Writing into a PDF's named fields."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.constants import UserAccessPermissions
from pypdf.generic import RectangleObject

import fake_forms
import office
from inkpad import Hand, Scribe, TextError, fill_form, read_form
from inkpad.ink.ink import Clipping
from inkpad.workflows.filling.blanks import Blank, Spot
from inkpad.workflows.filling.writing import Clerk, extent

PER_MM = 4


def red(content, page=0):
    """(points, 2) where a viewer shows red ink, in mm."""
    document = pypdfium2.PdfDocument(content)
    document.init_forms()
    pixels = np.asarray(document[page].render(PER_MM * 25.4 / 72).to_pil().convert("RGB")).astype(int)
    return np.argwhere((pixels[..., 0] - pixels[..., 1] > 90) & (pixels[..., 2] >= pixels[..., 1]))[:, ::-1] / PER_MM


def lies_in(points, left, top, right, bottom):
    return len(points) > 10 and (points.min(0) >= (left, top)).all() and (points.max(0) <= (right, bottom)).all()


def filled(answers, path=None):
    return fill_form(Hand.load(), path or fake_forms.named(), answers, seed=1, colour="red").pdf()


def test_the_command_fills_by_name_label_or_tooltip_and_keeps_every_page(run):
    before = (form := fake_forms.named()).read_bytes()
    answers = ["FULL NAME=Ada King", "birthday, as ddmmyyyy=10/12/1815", r"address=4 New Road\nYork", "news=yes"]
    result = run("fill", form, *(f"--field={own}" for own in answers), "-o", "out.pdf")
    assert result.exit_code == 0 and form.read_bytes() == before
    reader = PdfReader("out.pdf")
    first, second = (" ".join(page.extract_text().split()) for page in reader.pages)
    assert all(words in first for words in ("Library membership", "Ada King", "10121815", "4 New Road York"))
    assert "newsletter" in second and "✓" in second
    assert set(reader.get_fields()) == {"card", "branch", "signed"}
    objects = [reader.get_object(number) for number in reader.xref[0]]
    assert not [own for own in objects if "Old Mill" in str(own.get_data() if hasattr(own, "get_data") else own)]


def test_fields_are_listed_with_what_they_take(run):
    lines = run("fill", fake_forms.named(), "--list").output.splitlines()
    assert [line.split()[0] for line in lines] == [
        "applicant.name[0]",
        "dob",
        "Address",
        "card",
        "branch",
        "news",
        "signed",
    ]
    assert "Full name" in lines[0] and "8 boxes" in lines[1] and "Adult | Child" in lines[3] and "page 2" in lines[5]


@pytest.mark.parametrize(
    ("answers", "page", "where"),
    [
        ({"name": "Peggy Quigley"}, 0, (55, 39, 165, 48)),
        ({"dob": " 7"}, 0, (55, 54, 62, 63)),
        ({"Address": "jolly long " * 18}, 0, (55, 70, 165, 98)),
        ({"card": "child"}, 0, (90, 105, 98, 113)),
        ({"Branch": "south"}, 0, (55, 121, 105, 129)),
        ({"news": True}, 1, (20, 27, 28, 35)),
    ],
)
def test_ink_shows_in_its_field(answers, page, where):
    content = filled(answers)
    assert lies_in(red(content, page), *where) and not len(red(content, 1 - page))


@pytest.mark.parametrize("turns", range(4))
def test_a_turned_and_cropped_page_is_written_as_its_print_runs(turns):
    writer = PdfWriter(clone_from=fake_forms.named())
    writer.pages[0].cropbox = RectangleObject((36, 144, 560, writer.pages[0].mediabox.top - 72))
    writer.write("cropped.pdf")
    writer.pages[0].rotate(90 * turns)
    writer.write("turned.pdf")
    upright = red(filled({"name": "Peggy Quigley"}, "cropped.pdf"))
    assert lies_in(upright, 55 - 12.7, 39 - 25.4, 165 - 12.7, 48 - 25.4)
    back = PdfWriter(clone_from=io.BytesIO(filled({"name": "Peggy Quigley"}, "turned.pdf")))
    assert back.pages[0].rotation == 90 * turns
    back.pages[0].rotate(-90 * turns)
    back.write(stream := io.BytesIO())
    assert red(stream.getvalue()).mean(0) == pytest.approx(upright.mean(0), abs=0.1)


def test_a_page_that_is_stored_on_its_side_is_written_upright_and_prints_so():
    sheet = fake_forms.Sheet("wide.pdf")
    sheet.field("textfield", "name", 30, 150, 9, 120)
    sheet.pdf.showPage()
    sheet.pdf.save()
    writer = PdfWriter(clone_from="wide.pdf")
    writer.pages[0].rotate(90)
    writer.write("wide.pdf")
    made = fill_form(Hand.load(), "wide.pdf", {"name": "Peggy Quigley"}, colour="red")
    assert lies_in(red(made.pdf()), 27, 30, 80, 39)
    assert red(made.on_paper((210, 297))).mean(0) == pytest.approx(red(made.pdf()).mean(0), abs=0.3)
    assert red(made.on_paper((148, 210))).mean(0) == pytest.approx(red(made.pdf()).mean(0) * 0.705, abs=1)


@given(st.floats(15, 150), st.floats(3, 40), st.booleans(), st.integers(1, 25))
def test_writing_stays_in_its_box_or_is_refused_by_name(width, height, multiline, words):
    blank = Blank("notes", "text", (Spot(0, 10, 10, 10 + width, 10 + height),), multiline=multiline)
    try:
        written = Clerk(Scribe(Hand.load()), 0).write(blank, text := " ".join(["Jump"] * words))
    except TextError as error:
        assert "'notes'" in str(error) and 12 * words > width
        return
    assert " ".join(block.lines[0].text for _, block in written) == text
    for ink in (extent(block) for _, block in written):
        assert min(ink.left, ink.top) >= 10 and ink.right <= 10 + width and ink.bottom <= 10 + height


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["form.pdf", "--field", "Adress=x"], "called 'Adress' (is it 'Address'?)"),
        (["form.pdf", "--field", "name=" + "far too long " * 20], "does not fit 'applicant.name[0]'"),
        (["form.pdf", "--field", "dob=123456789"], "'dob' has 8 boxes"),
        (["form.pdf", "--field", "card=Senior"], "one of 'Adult', 'Child'"),
        (["form.pdf", "--field", "news=maybe"], "yes or no"),
        (["form.pdf", "--field", "name=猫"], "in 'applicant.name[0]'"),
        (["form.pdf", "--field", "name=A", "--field", "Full name=B"], "given twice"),
        (["locked.pdf", "--field", "name=A"], "encrypted; open it with its password"),
        (["forbidding.pdf", "--field", "name=A"], "forbid filling"),
        (["short.pdf", "--field", "name=A"], "damaged or cut short"),
    ],
)
def test_what_cannot_be_done_gets_one_message(run, arguments, cause):
    content = fake_forms.named().read_bytes()
    Path("short.pdf").write_bytes(content[: len(content) * 9 // 10])
    for name, password in (("locked.pdf", "secret"), ("forbidding.pdf", "")):
        (writer := PdfWriter(clone_from="form.pdf")).encrypt(
            password, "owner", permissions_flag=UserAccessPermissions.PRINT
        )
        writer.write(name)
    result = run("fill", *arguments, "-o", "out.pdf")
    assert result.exit_code == 1 and cause in result.output and result.output.count("\n") == 1
    assert not Path("out.pdf").exists()


def test_a_form_that_opens_with_no_password_is_filled():
    (writer := PdfWriter(clone_from=fake_forms.named())).encrypt("", "owner")
    writer.write("guarded.pdf")
    assert lies_in(red(filled({"name": "Ada"}, "guarded.pdf")), 55, 39, 165, 48)


def test_a_signature_from_paper_is_its_own_picture(mine, samples):
    [signed] = samples("Ada King")
    Image.new("RGBA", (8, 2), "red").save(png := io.BytesIO(), "PNG")
    clipping = Clipping(png.getvalue(), *signed.ink.xy.min(0), *np.ptp(signed.ink.xy, axis=0), "#102080", 0.4, 0.9)
    made = fill_form(
        mine.keep_phrase(replace(signed, clipping=clipping)), fake_forms.named(), {"Signed": "[[ada king]]"}
    )
    assert lies_in(red(made.pdf(), 1), 40, 47, 110, 58)


def test_the_form_itself_is_never_replaced(run):
    before = fake_forms.named().read_bytes()
    assert run("fill", "form.pdf", "--field", "name=A", "-o", "form.pdf", "--force").exit_code == 1
    assert Path("form.pdf").read_bytes() == before


def test_libreoffice_forms_are_known_by_their_printed_labels(tmp_path):
    sources = [fake_forms.office("controls.fodt", controls=True), fake_forms.office()]
    controls, flat = office.convert(sources, "pdf", tmp_path)
    assert (
        "Lovelace"
        in PdfReader(io.BytesIO(filled({"surname": "Lovelace", "I agree": "x"}, controls))).pages[0].extract_text()
    )
    labels = ["Surname", "Town", "Do you drive? Yes", "No", "Phone", "Medicine", "Dose", "Chemist", "Since"]
    assert [blank.name for blank in read_form(flat).blanks] == labels
