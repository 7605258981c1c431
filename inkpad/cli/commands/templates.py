"""`inkpad templates`."""

from pathlib import Path

import click

from inkpad.errors import InkpadError
from inkpad.page.templates import copy_template, load_template, own_folder, template_files


@click.group(invoke_without_command=True)
@click.pass_context
def templates(context: click.Context) -> None:
    """List the templates, or copy one to change."""
    if context.invoked_subcommand is not None:
        return
    for name in template_files():
        try:
            template = load_template(name)
        except InkpadError as error:
            click.echo(f"{name:14}{error}")
            continue
        size, boxes = "{:.0f} x {:.0f} mm".format(*template.size), ", ".join(box.name for box in template.boxes)
        click.echo(f"{name:13} {template.title:32} {size:14} {boxes}")
    click.echo(f"\nYour own go in {own_folder()}")


@templates.command()
@click.argument("name")
@click.argument("file", type=Path)
def copy(name: str, file: Path) -> None:
    """Copy the template NAME, and its artwork, to a TOML FILE."""
    click.echo(f"Edit {copy_template(name, file)}, then give it as --template.")
