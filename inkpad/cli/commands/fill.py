"""`inkpad fill`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.cli.reports import count, tell_missing
from inkpad.errors import TextError
from inkpad.hand.hand import Hand
from inkpad.workflows.filling.blanks import Blank
from inkpad.workflows.filling.filling import fill_form
from inkpad.workflows.filling.forms import read_form

MOST_OPTIONS = 12


@click.command(context_settings={"show_default": True})
@click.argument("form", type=Path)
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="NAME=TEXT",
    help=r"By name or label. \n is a new line; yes ticks a box.",
)
@click.option("--list", "--list-fields", "listing", is_flag=True, help="List the fields, and write nothing.")
@click.option("-o", "--output", type=Path, help="The PDF to make.")
@options.hand
@options.ink
@options.force
def fill(
    form: Path,
    fields: tuple[str, ...],
    listing: bool,
    output: Path | None,
    name: str | None,
    force: bool,
    **settings: Any,
) -> None:
    """Fill in FORM, a PDF or a picture, by hand. With no --field, it lists the fields."""
    if listing or not (fields or output):
        blanks = read_form(form).blanks
        width = max((len(blank.name) for blank in blanks), default=0)
        lines = [f"{_shown(blank.name):{min(width, 40)}}  {_shown(_described(blank))}" for blank in blanks]
        return click.echo("\n".join(lines) or f"{form} has no fields, and no empty lines or boxes were found on it.")
    if not (fields and output):
        raise click.UsageError("give -o, to name the PDF to make" if fields else "give at least one --field NAME=TEXT")
    if bare := [field for field in fields if "=" not in field]:
        raise TextError(f"give --field as NAME=TEXT, not {bare[0]!r}")
    answers = [(wanted, options.with_new_lines(text)) for wanted, _, text in (own.partition("=") for own in fields)]
    made = fill_form(hand := Hand.load(name), form, answers, **options.given(settings))
    made.save(output, overwrite=force)
    amount = f"{count(made.pages, 'page')} with {count(len(answers), 'answer')}"
    click.echo(f"Wrote {output}: {amount} in {hand.name}, seed {made.seed}.")
    tell_missing(hand, " ".join(text for _, text in answers))


def _described(blank: Blank) -> str:
    more = len(blank.options) - MOST_OPTIONS
    choices = " | ".join(map(str, blank.options[:MOST_OPTIONS])) + f" and {more} more" * (more > 0)
    takes = {"tick": "yes | no", "comb": f"{blank.cells} boxes", "choice": choices, "list": choices}
    said = [f"page {blank.page + 1}", takes.get(blank.kind) or ("several lines" if blank.multiline else "text")]
    said += [f'"{blank.question}"'] * (blank.question not in ("", blank.name))
    return ", ".join(said + [f"now {blank.value[:40]!r}"] * bool(blank.value))


def _shown(text: str) -> str:
    return "".join(own if own.isprintable() else " " for own in text)
