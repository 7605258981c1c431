"""`--backend`, for the top of the command and for any command that writes."""

import click

from inkpad.errors import InkpadError
from inkpad.runtime.backends import CHOICES, VARIABLE
from inkpad.runtime.models import use_backend


def _use(context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name is not None and not context.resilient_parsing:
        try:
            use_backend(name)
        except InkpadError as error:  # The top group's options are read before it can catch anything.
            raise click.ClickException(str(error)) from error


backend_option = click.option(
    "--backend",
    type=click.Choice(CHOICES, case_sensitive=False),
    callback=_use,
    expose_value=False,
    help=f"Where the generator runs. [default: ${VARIABLE}, or auto]",
)
