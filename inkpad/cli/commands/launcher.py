"""`inkpad launcher`."""

import click


@click.command()
def launcher() -> None:
    """Add inkpad to the desktop's menu of applications."""
    from inkpad.app.launcher import install_launcher

    click.echo(f"Added {install_launcher()}.")
