"""`inkpad kiosk`."""

import csv
import signal
import sys
from pathlib import Path

import click

from inkpad.cli.backend_option import backend_option
from inkpad.cli.reports import count
from inkpad.runtime.models import prepare_backend
from inkpad.storage import files
from inkpad.workflows.kiosk.codes import hash_pin
from inkpad.workflows.kiosk.config import load_config, sample_config
from inkpad.workflows.kiosk.kiosk import Kiosk
from inkpad.workflows.kiosk.ledger import EVENTS

_config = click.option("--config", type=Path, default=Path("kiosk.toml"), show_default=True, help="Its settings.")


@click.group(invoke_without_command=True)
@_config
@click.option("--windowed", is_flag=True, help="For trying settings out: do not take the whole screen.")
@click.option("--device", help="The tablet to use: an event node or a serial port. [default: any that is found]")
@backend_option
@click.pass_context
def kiosk(context: click.Context, config: Path, windowed: bool, device: str | None) -> None:
    """Run unattended, for one visitor after another."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"config": config}}
        return
    from inkpad.app.kiosk.start import open_kiosk

    prepare_backend()
    app = open_kiosk(config, windowed=windowed, device=device)
    signal.signal(signal.SIGTERM, lambda *_: setattr(app, "running", False))
    app.run()


def _new_pin_hash() -> str:
    return hash_pin(click.prompt("PIN for the staff", hide_input=True, confirmation_prompt=True, err=True))


@kiosk.command()
@_config
def init(config: Path) -> None:
    """Write a commented file of settings."""
    files.refuse_to_replace(config, overwrite=False)
    files.save_file(config, sample_config(_new_pin_hash()).encode(), overwrite=False)
    click.echo(f"Wrote {config}.")


@kiosk.command()
def pin() -> None:
    """Print the line of settings for a new PIN."""
    click.echo(f'pin = "{_new_pin_hash()}"')


@kiosk.command()
@_config
def counts(config: Path) -> None:
    """Print each day's counts as CSV."""
    days = Kiosk(load_config(config)).ledger.days
    rows = ([day, *(counted[event] for event in EVENTS)] for day, counted in days.items())
    csv.writer(sys.stdout, lineterminator="\n").writerows([["date", *EVENTS], *rows])


@kiosk.command()
@click.argument("code")
@click.argument("file", type=Path)
@_config
def copy(code: str, file: Path, config: Path) -> None:
    """Save the hand that is kept under CODE, for its owner to import at home."""
    Kiosk(load_config(config)).vault.hand_over(code, file)
    click.echo(f"Saved {file}. Anyone who has it can write in this hand.")


@kiosk.command()
@click.argument("folder", type=Path)
@click.option("--format", "kind", type=click.Choice(["inkml", "unipen"], case_sensitive=False), default="inkml")
@_config
def export(folder: Path, kind: str, config: Path) -> None:
    """Save the study's ink and a table of measures in a new FOLDER."""
    from inkpad.workflows.kiosk.study_export import export_study

    writers = export_study(Kiosk(load_config(config)).study, folder, f".{kind}")
    click.echo(f"Saved {count(writers, 'writer')} in {folder}.")
