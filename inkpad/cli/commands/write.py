"""`inkpad write`."""

from pathlib import Path
from typing import Any

import click

from inkpad.cli import options
from inkpad.cli.reports import count, tell_missing
from inkpad.cli.user_files import read_text
from inkpad.errors import SettingError, TextError
from inkpad.export import format_for
from inkpad.hand.hand import Hand
from inkpad.page.settings import PAPERS_MM, Page
from inkpad.render.finish import Finish
from inkpad.workflows.messaging import copy_picture


@click.command(context_settings={"show_default": True})
@click.argument("text", required=False)
@options.source
@click.option("-o", "--output", type=Path, help=options.FORMATS)
@click.option("--copy", is_flag=True, help="Put it on the clipboard as a picture. See --backdrop.")
@options.hand
@click.option(
    "--page", "--paper", "paper", default=Page.paper, help=f"{', '.join(PAPERS_MM)}, 150x100 (mm), 5x7in, or none."
)
@click.option("--landscape", is_flag=True, help="Turn the paper on its side.")
@click.option(
    "--margin", help="In mm: one for all sides, or top,right,bottom,left. [default: a tenth of the short side]"
)
@click.option(
    "--size", "size_mm", type=float, help="Height of a small letter such as x, in mm. [default: the hand's own]"
)
@click.option("--line-spacing", default=Page.line_spacing, help="Times the hand's own.")
@click.option(
    "--align", default=Page.align, type=click.Choice(["left", "centre", "center", "right"], case_sensitive=False)
)
@options.ink
@options.finish
@options.force
def write(
    text: str | None,
    source: Path | None,
    output: Path | None,
    copy: bool,
    name: str | None,
    neatness: float,
    seed: int | None,
    margin: str | None,
    finish: Finish,
    force: bool,
    **settings: Any,
) -> None:
    """Write TEXT, a file or standard input by hand."""
    if output:
        format_for(output, finish)
    elif not copy:
        raise click.UsageError("Missing option '-o' / '--output', or --copy.")
    hand = Hand.load(name)
    page = hand.page(margin_mm=_margins(margin), **options.given(settings))
    document = hand.write(text := _text(text, source), page, neatness=neatness, seed=seed)
    about = f"{count(len(document.sheets), 'page')} in {hand.name}, seed {document.seed}"
    if output:
        click.echo(f"Wrote {options.span(document.save(output, overwrite=force, **vars(finish)))}: {about}.")
    if copy:
        copy_picture(document, finish.backdrop)
        click.echo(f"Copied {about}.")
    tell_missing(hand, text)


def _text(text: str | None, source: Path | None) -> str:
    if text is not None and source is not None:
        raise TextError("give the text or --input, not both")
    return read_text(source or Path("-")) if text is None else options.with_new_lines(text)


def _margins(margin: str | None) -> float | tuple[float, float, float, float] | None:
    if margin is None:
        return None
    try:
        sides = [float(side) for side in margin.replace(",", " ").split()]
        top, right, bottom, left = sides * 4 if len(sides) == 1 else sides
    except ValueError:
        raise SettingError(
            f"cannot read the margin {margin!r}; give one number of mm, or top,right,bottom,left"
        ) from None
    return top, right, bottom, left
