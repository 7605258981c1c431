"""The top of the command, where errors become one line."""

import importlib
import pkgutil
from typing import Any

import click

import inkpad.cli
from inkpad.errors import InkpadError
from inkpad.runtime.option import backend_option

NOT_COMMANDS = ("main", "options", "wording")


class _Commands(click.Group):
    """Every other module here holds the command of its name, and loads only when that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [found.name for found in pkgutil.iter_modules(inkpad.cli.__path__) if found.name not in NOT_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"inkpad.cli.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InkpadError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="inkpad")
@backend_option
@click.pass_context
def main(context: click.Context) -> None:
    """Write typed text in a person's own handwriting. With no command, it opens the app."""
    if context.invoked_subcommand is None:
        from inkpad.cli.app import app

        context.invoke(app)
