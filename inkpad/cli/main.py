"""The top of the command, where errors become one line."""

from typing import Any

import click

from inkpad.cli.enroll import enroll
from inkpad.cli.hands import hands
from inkpad.cli.train import train
from inkpad.cli.write import write
from inkpad.errors import InkpadError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InkpadError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands, commands=[enroll, hands, train, write], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="inkpad")
def main() -> None:
    """Write typed text in a person's own handwriting."""
