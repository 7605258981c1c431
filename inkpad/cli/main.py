"""The top of the command, where errors become one line."""

import importlib
import pkgutil
from typing import Any

import click

from inkpad.cli import commands
from inkpad.cli.advice import explain
from inkpad.cli.backend_option import backend_option
from inkpad.errors import InkpadError
from inkpad.storage.files import clear_leftovers


class _Commands(click.Group):
    """Each command's module loads only when that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [found.name for found in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        clear_leftovers()
        try:
            return super().invoke(ctx)
        except InkpadError as error:
            raise click.ClickException(explain(error)) from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="inkpad")
@backend_option
@click.pass_context
def main(context: click.Context) -> None:
    """Write typed text in a person's own handwriting. With no command, it opens the app."""
    if context.invoked_subcommand is None:
        from inkpad.cli.commands.app import app

        context.invoke(app)
