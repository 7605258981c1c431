"""`inkpad doctor`."""

import textwrap

import click

from inkpad.cli.reports import count
from inkpad.workflows.diagnostics import check_machine


@click.command()
def doctor() -> None:
    """Check the packages, models, back ends, hands' folder and tablets."""
    faults = 0
    for topic, findings in check_machine():
        click.secho(topic, bold=True)
        for finding in findings:
            faults += finding.fault
            text = f"FAULT: {finding.text}" if finding.fault else finding.text
            click.secho(textwrap.indent(text, "  "), fg="red" if finding.fault else None)
    if faults:
        raise click.ClickException(f"found {count(faults, 'fault')}")
    click.echo("No faults found.")
