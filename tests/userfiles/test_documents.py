import io
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from inkpad import FileError, Hand, read_text
from inkpad.userfiles.documents import text_beside
from inkpad.userfiles.tables import is_list, read_table
from office import convert

SPACES = " ".join(
    f'xmlns:{own}="urn:oasis:names:tc:opendocument:xmlns:{own}:1.0"' for own in ("office", "text", "style", "table")
)
SPACES += ' xmlns:dc="http://purl.org/dc/elements/1.1/"'
LETTER = """<office:automatic-styles>
<style:style style:name="H" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="S" style:family="text"><style:text-properties style:text-line-through-style="solid"/>
</style:style>
<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
</text:list-style></office:automatic-styles><office:body><office:text>
<text:tracked-changes><text:changed-region text:id="c"><text:deletion><office:change-info>
<dc:creator>a</dc:creator><dc:date>2020-01-01T00:00:00</dc:date></office:change-info><text:p>DELETED</text:p>
</text:deletion></text:changed-region></text:tracked-changes>
<text:p>Dear Zoë Wałęsa 😊,</text:p><text:p/>
<text:p>One<text:tab/>two<text:line-break/>*three*<text:change text:change-id="c"/><office:annotation>
<text:p>COMMENT</text:p></office:annotation><text:span text:style-name="H">HIDDEN</text:span><text:span
text:style-name="S">STRUCK</text:span></text:p>
<text:list text:style-name="L"><text:list-item><text:p>eggs</text:p></text:list-item></text:list>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row><table:table-cell><text:p>a
</text:p></table:table-cell><table:table-cell><text:p>b</text:p></table:table-cell></table:table-row></table:table>
<text:p>Love</text:p></office:text></office:body>""".replace("a\n<", "a<")
SHOWN = "Dear Zoë Wałęsa 😊,\n\nOne\ttwo\n*three*\n1. eggs\na\tb\nLove"
ODT = "application/vnd.oasis.opendocument.text"


def zipped(**members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def text_of(content, name="letter"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_text(name)


def test_an_opendocument_text_is_known_whatever_its_name():
    content = f"<office:document-content {SPACES}>{LETTER}</office:document-content>"
    assert text_of(zipped(mimetype=ODT, **{"content.xml": content}), "letter.csv") == SHOWN


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf", "doc"])
def test_what_a_word_processor_saves_gives_what_its_page_shows(kind, tmp_path, tmp_path_factory):
    source = f'<office:document {SPACES} office:version="1.2" office:mimetype="{ODT}">{LETTER}</office:document>'
    (flat := tmp_path / "letter.fodt").write_text(f'<?xml version="1.0" encoding="UTF-8"?>{source}', "utf-8")
    [saved] = convert([flat], kind, tmp_path_factory.getbasetemp())
    assert read_text(saved).split() == SHOWN.split()
    assert kind == "doc" or read_text(saved).replace(" 1.\t", "1. ") == SHOWN


def test_a_word_templates_controls_and_insertions_are_read():
    run = "<w:r><w:t>{}</w:t></w:r>".format
    body = f"<w:sdt><w:sdtContent><w:p>{run('Dear')}</w:p></w:sdtContent></w:sdt><w:p><w:ins>{run('Ann')}</w:ins></w:p>"
    schemas = "http://schemas.openxmlformats.org"
    link = f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"'
    members = {
        "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types"/>',
        "_rels/.rels": f'<Relationships><Relationship Id="a" {link}/></Relationships>',
        "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main"><w:body>{body}</w:body>'
        "</w:document>",
    }
    assert text_of(zipped(**members)) == "Dear\nAnn"


def test_rtf_as_textedit_saves_it(run):
    link = r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt photos}}'
    Path("a.txt").write_text(rf"{{\rtf1\ansi\ansicpg1250 Dear Micha\'b3,\par see \strike my \strike0 {link}.}}")
    assert read_text("a.txt") == "Dear Michał,\nsee photos."
    run("write", "-i", "a.txt", "-o", "a.pdf")
    assert PdfReader("a.pdf").pages[0].extract_text().split() == ["Dear", "Michał,", "see", "photos."]


def test_markdown_gives_its_words_but_plain_text_keeps_its_signs():
    source = (
        "---\ntitle: x\n---\n# Dear {first_name}\n\nThe **lovely** ~~vase~~[rose](http://example.org) &amp; "
        "![x](y.png)more<!-- no -->\n\n<!-- hush -->\n\n- tea\n  1. hot\n- cake\n\nLove,\n[[Gran]]\n"
    )
    shown = "Dear {first_name}\n\nThe lovely rose & more\n\n• tea\n\t1. hot\n• cake\n\nLove,\n[[Gran]]"
    assert (text_of(source, "letter.md"), text_of(source, "letter.txt")) == (shown, source)


def picture():
    Image.new("RGB", (4, 4)).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zipped(**{"Index/Document.iwa": ""}), "Pages or Numbers.*Export To"),
        (zipped(**{"ppt/presentation.xml": ""}), "slide show.*copy the"),
        (zipped(a=""), "zip archive.*unpack"),
        (zipped(a="")[:40], "damaged.*again"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"), "password"),
        (b"%PDF-1.7\n", "a PDF.*copy the"),
        (b"<html><table>", "web page.*save it as"),
        (picture(), "picture in png"),
        (b"Dear Ann,\nThank you for the lovely\0 flowers.", "control codes.*save a new copy"),
    ],
    ids=range(9),
)
def test_a_format_that_is_not_read_is_named_with_a_next_step(content, said):
    Path("file.txt").write_bytes(content)
    for read in (read_text, read_table):
        with pytest.raises(FileError, match=said):
            read("file.txt")


def test_a_damaged_document_is_named():
    with pytest.raises(FileError, match="Word document that is damaged"):
        text_of(zipped(**{"word/document.xml": "<"}))


def test_a_table_is_told_from_a_letter():
    Path("a.txt").write_text("name\ttown\nAnn\tLeeds\nBob\tYork\n")
    Path("b.txt").write_text("Dear Ann,\nWell, hello\nLove, Bob\n")
    assert (is_list("a.txt"), is_list("b.txt")) == (True, False)


def test_invisible_characters_leave_no_ink_and_no_complaint():
    hand = Hand.load("demo-print")
    plain, pasted = "Call Zoë 0123", "Call \u2068Zo\u200dë\u2069\ufe00\U000e0100 \u202a0123\u202c\u2063\ufffc"
    assert hand.write(pasted, seed=1).pdf() == hand.write(plain, seed=1).pdf()


def test_a_transcript_beside_a_picture_may_be_any_document():
    assert text_beside(Path("letter.jpg")) == (None, None)
    Path("letter.md").write_text("Dear *Sam*")
    assert text_beside(Path("letter.jpg")) == (Path("letter.md"), "Dear Sam")
