"""`inkpad record`."""

import signal
from functools import partial
from pathlib import Path
from typing import Any

import click

from inkpad.cli.reports import count
from inkpad.tablet import recorder


@click.command()
@click.option("-o", "--output", type=Path, required=True, help="A .inkml or .unipen file.")
@click.option("--replay", type=Path, help="A recording made by evemu-record or evtest.")
@click.option("--device", help="An event node or a serial port. By default, any pen that is attached.")
@click.option("--text", default="", help="What the ink reads, so that it can be enrolled.")
@click.option("--left-handed", is_flag=True, help="The tablet is turned round. Has no effect on a screen.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long, not at Ctrl+C.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def record(output: Path, force: bool, **pen: Any) -> None:
    """Save a pen's strokes as InkML or UNIPEN. Ctrl+C stops and saves."""
    if pen["replay"] and (pen["device"] or pen["seconds"]):
        raise click.UsageError("--replay cannot go with --device or --seconds.")
    for stop in (signal.SIGTERM, signal.SIGINT):  # A plain `kill` saves too. A background job starts deaf to Ctrl+C.
        restore = partial(signal.signal, stop, signal.signal(stop, signal.default_int_handler))
        click.get_current_context().call_on_close(restore)
    ink = recorder.record(
        output, overwrite=force, tell=lambda news: click.echo(f"{news} Press Ctrl+C to stop and save.", err=True), **pen
    )
    click.echo(f"Saved {count(len(ink.ends), 'stroke')} ({count(len(ink.xy), 'point')}) to {output}.")
