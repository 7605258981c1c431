"""Reading people's texts and lists, and asking which way to read one that is ambiguous."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from inkpad.errors import EncodingError
from inkpad.storage import files

T = TypeVar("T")

encoding_option = click.option(
    "--encoding",
    expose_value=False,
    callback=lambda context, _, value: context.meta.update(encoding=value),
    help="The code page of a file that is not Unicode, such as cp1250. [default: ask if in doubt]",
)


def in_chosen_encoding(read: Callable[[str | None], T]) -> T:
    """Call `read` with `--encoding`, or with the reading that the person picks."""
    try:
        return read(click.get_current_context().meta.get("encoding"))
    except EncodingError as error:
        readings = error.readings
        if not sys.stdin.isatty():
            choices = "".join(f"\n  --encoding {own.encoding:<11} {own.example}" for own in readings)
            advice = "Give the option that spells them rightly, or save the file as UTF-8:"
            raise click.ClickException(f"{error}. {advice}{choices}") from error
        choices = "".join(f"\n  {n}. {own.example}  ({own.encoding})" for n, own in enumerate(readings, 1))
        question = f"{error}.{choices}\nWhich is spelled rightly? (If none, press Ctrl-C and save the file as UTF-8)"
        return read(readings[click.prompt(question, type=click.IntRange(1, len(readings)), err=True) - 1].encoding)


def read_text(source: Path) -> str:
    """From a file, or from standard input for "-"."""
    from inkpad.userfiles import documents, kinds

    if str(source) != "-":
        content, name = kinds.read_file(source), str(source)
    else:
        if sys.stdin.isatty():
            click.echo("Type the text, then press Ctrl-D (on Windows, Ctrl-Z and Enter).", err=True)
        content = files.read_stream(sys.stdin.buffer, name := "standard input", kinds.MOST_BYTES)
    return in_chosen_encoding(lambda encoding: documents.text_of(content, name, encoding))
