"""The words of a document as its page shows them: no markup, comments, notes, or hidden or struck-out text."""

import contextlib
import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from inkpad.errors import InkpadError
from inkpad.storage.files import PathLike
from inkpad.userfiles import kinds
from inkpad.userfiles.encodings import decode

MARKDOWN_SUFFIXES = (".md", ".markdown")  # In any other text an asterisk is an asterisk.
_RTF_UNSEEN = re.compile(r"(?<!\\)\\(v|deleted|strike)1?(?![a-z\d])[^{}]*?(?=\\\1[0]|\\plain|\\par\b|[{}])")


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """The text of a plain, Word, OpenDocument, RTF or Markdown file.

    `encoding` is the code page of plain text that is not Unicode. An `EncodingError` says when one is needed.
    """
    return text_of(kinds.read_file(path), str(path), encoding)


def text_beside(path: Path) -> tuple[Path | None, str | None]:
    """The first readable document with the same name as a picture or an ink file, and what it says."""
    suffixes = (own for suffix in kinds.TEXT_SUFFIXES for own in (suffix, suffix.upper()))
    for beside in filter(Path.is_file, map(path.with_suffix, suffixes)):
        with contextlib.suppress(InkpadError):
            if beside != path:
                return beside, read_text(beside)
    return None, None


def is_text(path: PathLike) -> bool:
    """Whether a file that could be meant for anything is words to write."""
    if (kind := kinds.kind_of(kinds.glance(path))) is not kinds.PLAIN:
        return kind.use == "text"
    suffix = Path(path).suffix.lower()  # Settings and pen data are plain text too, so here the name must agree.
    return suffix in kinds.TEXT_SUFFIXES or not re.fullmatch(r"\.[a-z]\w+", suffix)


def text_of(content: bytes, name: str, encoding: str | None = None) -> str:
    if (kind := kinds.kind_of(content)) is kinds.PLAIN:
        text = decode(content, name, encoding)
        return _markdown(text) if Path(name).suffix.lower() in MARKDOWN_SUFFIXES else text
    if kind not in _READERS:
        raise kinds.refusal(content, name, "text")
    with kinds.parsing(name, kind):
        return _READERS[kind](content).strip("\n")


def _word(content: bytes, format_name: Any) -> str:
    from office_oxide import Document

    sections = Document.from_bytes(content, format_name).to_ir()["sections"]
    return "\n".join(line for section in sections for line in _word_lines(section["elements"]))


def _word_lines(elements: Iterable[dict[str, Any]]) -> Iterator[str]:
    for element in elements:
        match element["type"]:
            case "paragraph" | "heading":
                spans = (span for span in element["content"] if not span.get("strikethrough"))
                yield "".join("\n" if span["type"] == "line_break" else span.get("text", "") for span in spans)
            case "list":
                yield from _word_list(element)
            case "table":
                for row in element["rows"]:
                    yield "\t".join("\n".join(_word_lines(cell["content"])) for cell in row["cells"])
            case "text_box":
                yield from _word_lines(element["content"])


def _word_list(element: dict[str, Any]) -> Iterator[str]:
    for number, item in enumerate(element["items"], element.get("start_number") or 1):
        yield f"{f'{number}.' if element.get('ordered') else '•'} " + "\n".join(_word_lines(item["content"]))
        if item.get("nested"):
            yield from (f"\t{line}" for line in _word_list(item["nested"]))


def _open_document(content: bytes) -> str:
    from inkpad.userfiles.opendocument import OpenDocument

    return OpenDocument(content).text()


def _rtf(content: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    # The library keeps unseen text, a link's address and bars between cells, and takes only escaped bytes.
    source = re.sub(rb"[\x80-\xff]", lambda byte: b"\\'%02x" % ord(byte[0]), content).decode()
    source = re.sub(r"\\cell\b", r"\\tab", _RTF_UNSEEN.sub("", source)).replace('HYPERLINK "', 'LINK "')
    code_page = "mac-roman" if re.match(r"\s*\{\\rtf1?\\mac\b", source) else "cp1252"
    text = rtf_to_text(source, code_page)  # type: ignore[no-untyped-call]
    return text.encode("utf-16", "surrogatepass").decode("utf-16").replace("\t\n", "\n")


def _markdown(source: str) -> str:
    """Lines break where they were typed, as a letter's sign-off must."""
    from markdown_it import MarkdownIt

    source = re.sub(r"(?s)\A---\r?\n\w+:.*?\n---\r?\n", "", source)  # Front matter.
    text, marker, lists = "", "", list[Iterator[int]]()
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(source):
        if token.type.endswith("list_open"):
            lists.append(count(int(token.attrs.get("start", 1))))
        elif token.type.endswith("list_close"):
            lists.pop()
        elif token.type == "list_item_open":
            number = f"{next(lists[-1])}{token.markup}" if token.info else "•"
            marker = "\t" * (len(lists) - 1) + f"{number} "
        elif token.type == "inline":
            text, marker = text + marker + _markdown_line(token.children or []), ""
        elif token.type in ("fence", "code_block", "html_block"):
            text += _without_tags(token.content) if token.type == "html_block" else token.content
        if token.type in ("th_close", "td_close"):
            text += "\t"
        elif token.nesting < 1 and token.type != "inline":
            text = text.rstrip() + "\n" * (1 if token.level else 2)
    return text.strip("\n")


def _markdown_line(tokens: Iterable[Any]) -> str:
    text, struck = "", 0
    for token in tokens:
        struck += token.nesting * (token.tag == "s")
        if token.type.endswith("break"):
            text = text.removesuffix("\n") + "\n"
        elif not struck and token.type != "image":
            text += _without_tags(token.content) if token.type == "html_inline" else token.content
    return text


def _without_tags(source: str) -> str:
    return html.unescape(re.sub(r"(?s)<!--.*?(-->|\Z)|<[^>]*>", "", re.sub(r"(?i)<br */?>", "\n", source)))


_READERS: dict[kinds.Kind, Callable[[bytes], str]] = {
    kinds.DOCX: lambda content: _word(content, "docx"),
    kinds.DOC: lambda content: _word(content, "doc"),
    kinds.ODT: _open_document,
    kinds.RTF: _rtf,
}
