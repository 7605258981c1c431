"""`inkpad app`, which is also what plain `inkpad` runs."""

from pathlib import Path

import click

from inkpad.cli.backend_option import backend_option
from inkpad.runtime.models import prepare_backend


@click.command()
@click.argument("file", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--device", help="The tablet to use: an event node or a serial port. [default: any that is found]")
@click.option("--replay", type=click.Path(exists=True, path_type=Path), help="Take the pen from a recording.")
@backend_option
def app(file: Path | None, device: str | None, replay: Path | None) -> None:
    """Open the app, and in it FILE: a draft, a hand, ink, a picture or a text."""
    from inkpad.app.start import open_app

    prepare_backend()
    open_app(file, device=device, replay=replay).run()
