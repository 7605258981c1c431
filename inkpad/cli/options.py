"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from inkpad.export.document import DEFAULT_DPI, Finish
from inkpad.export.gcode import Plotter
from inkpad.page.composing import DEFAULT_NEATNESS
from inkpad.page.pens import PENS
from inkpad.page.settings import Page

Command = Callable[..., Any]

FORMATS = "A .pdf, .svg, .png, .inkml or .gcode file."


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


force = click.option("--force", is_flag=True, help="Replace the output if it exists.")
hand = together(
    click.option("--hand", "name", help="Whose hand. [default: your only hand, or a demo hand]"),
    click.option("--neatness", default=DEFAULT_NEATNESS, help="From 0 (just as I write) to 1 (my best writing)."),
    click.option("--seed", type=int, help="The same seed gives the same writing. [default: a new one]"),
)
pen = click.option("--pen", type=click.Choice(list(PENS), case_sensitive=False), help=f"[default: {Page.pen}]")
ink = together(
    pen,
    click.option("--colour", "--color", help=f"A CSS name or code. [default: the hand's own ink, or {Page.colour}]"),
    click.option("--pen-width", "pen_mm", type=float, help="In mm. [default: to suit the pen and size]"),
)


def finish(command: Command) -> Command:
    """Gives the command one argument, `finish`, for all the options that say how files are made."""

    @together(
        click.option("--raster", is_flag=True, help="Put pixels, not outlines, in a PDF or SVG."),
        click.option("--dpi", default=DEFAULT_DPI, help="For PNG and --raster."),
        click.option(
            "--backdrop",
            default=Finish.backdrop,
            type=click.Choice(["white", "textured", "transparent"], case_sensitive=False),
            help="What lies under pixels.",
        ),
        click.option(
            "--outlines/--centre-lines",
            default=None,
            help="An SVG that looks like the pen, or one for a plotter. [default: centre lines, unless --pen is given]",
        ),
        click.option(
            "--pen-up", multiple=True, help=f"A line of G-code that lifts the pen. [default: {Plotter.pen_up}]"
        ),
        click.option("--pen-down", multiple=True, help=f"One that lowers it. [default: {Plotter.pen_down}]"),
        click.option("--feed", default=float(Plotter.feed), help="A plotter's writing speed, in mm a minute."),
    )
    @functools.wraps(command)
    def bundled(
        raster: bool,
        dpi: int,
        backdrop: str,
        outlines: bool | None,
        pen_up: tuple[str, ...],
        pen_down: tuple[str, ...],
        feed: float,
        **others: Any,
    ) -> Any:
        plotter = Plotter("\n".join(pen_up) or Plotter.pen_up, "\n".join(pen_down) or Plotter.pen_down, feed)
        outlines = bool(others.get("pen")) if outlines is None else outlines
        return command(finish=Finish(raster, dpi, outlines, backdrop, plotter), **others)

    return bundled
