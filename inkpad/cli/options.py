"""Options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inkpad import export
from inkpad.cli.backend_option import backend_option
from inkpad.cli.user_files import encoding_option, read_text
from inkpad.errors import TextError
from inkpad.page.artwork import Artwork
from inkpad.page.pens import PENS
from inkpad.page.settings import Page
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.render.finish import BACKDROPS, DEFAULT_DPI, Finish
from inkpad.render.plotter import FLIPS, ORIGINS, Plotter

if TYPE_CHECKING:
    from inkpad.page.templates import Template

Command = Callable[..., Any]

DEFAULT_TEMPLATE = "card-quarter"
FORMATS = f"A file that ends in {', '.join(export.FORMATS)}."


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


force = click.option("--force", is_flag=True, help="Replace the output if it exists.")
printer = click.option("-P", "--printer", help="[default: the system's default printer]")
source = together(
    click.option("-i", "--input", "source", type=Path, help="A plain, Word, OpenDocument, RTF or Markdown file."),
    encoding_option,
)
texts = together(
    source,
    click.option("--box", "boxes", multiple=True, metavar="NAME=TEXT", help=r"Fill another box. \n is a new line."),
)
hand = together(
    backend_option,
    click.option("--hand", "name", help="Whose hand. [default: your only hand, or a demo hand]"),
    click.option("--neatness", default=DEFAULT_NEATNESS, help="From 0 (just as I write) to 1 (my best writing)."),
    click.option("--seed", type=int, help="The same seed gives the same writing. [default: a new one]"),
)
pen = click.option(
    "--pen", type=click.Choice(list(PENS), case_sensitive=False), help=f"[default: the hand's own, or {Page.pen}]"
)
ink = together(
    pen,
    click.option("--colour", "--color", help=f"A CSS name or code. [default: the hand's own ink, or {Page.colour}]"),
    click.option("--pen-width", "pen_mm", type=float, help="In mm. [default: to suit the pen and size]"),
    click.option("--word-spacing", type=float, help="Times the hand's own gaps between words. [default: 1]"),
    click.option("--letter-spacing", type=float, help="Likewise between letters, from 0.5 to 4. [default: 1]"),
)
plotter = together(
    click.option("--pen-up", multiple=True, help=f"A line of G-code that lifts the pen. [default: {Plotter.pen_up}]"),
    click.option("--pen-down", multiple=True, help=f"One that lowers it. [default: {Plotter.pen_down}]"),
    click.option("--start-code", "start", multiple=True, help="One to send first, such as G28."),
    click.option("--end-code", "end", multiple=True, help=f"One to send last. [default: {Plotter.end}]"),
    click.option("--pen-change", multiple=True, help=f"One before a second colour. [default: {Plotter.pen_change}]"),
    click.option("--feed", default=float(Plotter.feed), help="A plotter's writing speed, in mm a minute."),
    click.option("--origin", type=click.Choice(list(ORIGINS)), help="Where on the sheet a plotter's X0 Y0 is."),
    click.option(
        "--flip", type=click.Choice(FLIPS[1:], case_sensitive=False), help="X runs left, Y runs down, or both."
    ),
    click.option("--offset", type=(float, float), metavar="X Y", help="Added to a plotter's X and Y, in mm."),
)


def finish(command: Command) -> Command:
    """Gives the command one argument, `finish`, for all the options that say how files are made."""

    @together(
        click.option("--raster", is_flag=True, help="Put pixels, not outlines, in a PDF or SVG."),
        click.option("--dpi", default=DEFAULT_DPI, help="For PNG, JPEG and --raster."),
        click.option(
            "--backdrop",
            default=Finish.backdrop,
            type=click.Choice(BACKDROPS, case_sensitive=False),
            help="What lies under pixels.",
        ),
        click.option(
            "--outlines/--centre-lines",
            default=None,
            help="An SVG that looks like the pen, or one for a plotter. [default: centre lines, unless --pen is given]",
        ),
        plotter,
    )
    @functools.wraps(command)
    def bundled(raster: bool, dpi: int, backdrop: str, outlines: bool | None, **others: Any) -> Any:
        asked = {field.name: others.pop(field.name) for field in fields(Plotter)}
        lines = {name: "\n".join(asked[name]) or None for name in ("pen_up", "pen_down", "start", "end", "pen_change")}
        outlines = bool(others.get("pen")) if outlines is None else outlines
        return command(finish=Finish(raster, dpi, outlines, backdrop, Plotter(**given(asked | lines))), **others)

    return bundled


def template(command: Command) -> Command:
    """Gives the command one argument, `template`, changed as the other options ask."""

    @together(
        click.option(
            "-t", "--template", help=f"A name or a TOML file. [default: {DEFAULT_TEMPLATE}, or the background]"
        ),
        click.option("--paper", help="What goes in the printer: a4, letter, a size, or precut."),
        click.option("--card-size", help="Of one panel, such as 120x170 (mm) or 5x7in."),
        click.option("--background", type=Path, help="A picture or PDF for the front."),
        click.option("--background-page", type=click.IntRange(1), help="Which of its pages. [default: the first]"),
        click.option("--bleed", type=float, help="How far a background runs past the cut, in mm."),
        click.option("--marks/--no-marks", default=None, help="Crop and fold marks."),
        click.option("--at", help="Where the main text goes: left,top,width,height in mm."),
        click.option("--size", type=float, help="The main text's x-height in mm, before any shrinking."),
    )
    @functools.wraps(command)
    def bundled(
        template: str | None, background: Path | None, at: str | None, size: float | None, **others: Any
    ) -> Any:
        from inkpad.page.templates import load_template, template_for

        design = given(
            {name: others.pop(name) for name in ("paper", "bleed", "marks")} | {"size": others.pop("card_size")}
        )
        page = others.pop("background_page")
        artwork = background and Artwork.read(background, (page or 1) - 1)
        if artwork and not page and artwork.pages > 1:
            click.echo(
                f"Using page 1 of the {artwork.pages} pages of {background}; --background-page picks another.", err=True
            )
        chosen = template_for(artwork) if artwork and not template else load_template(template or DEFAULT_TEMPLATE)
        main = given({"at": at and at.replace(",", " ").split(), "size": size})
        return command(template=(chosen.on(artwork) if artwork else chosen).changed(main, **design), **others)

    return bundled


def read_texts(template: "Template", text: str | None, source: Path | None, boxes: tuple[str, ...]) -> dict[str, str]:
    """By box."""
    if text is not None and source is not None:
        raise TextError("give the text or --input, not both")
    found = {} if text is None else {template.boxes[0].name: with_new_lines(text)}
    for name, equals, own in (box.partition("=") for box in boxes):
        if not equals:
            raise TextError(f"give --box as NAME=TEXT, not {name!r}")
        found[name] = with_new_lines(own)
    return found | ({template.boxes[0].name: read_text(source)} if source else {})


def with_new_lines(typed: str) -> str:
    return typed.replace("\\n", "\n")


def span(saved: list[Path]) -> str:
    return f"{saved[0]} to {saved[-1]}" if saved[1:] else str(saved[0])
