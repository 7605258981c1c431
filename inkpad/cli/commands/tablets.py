"""`inkpad tablets`."""

import click

from inkpad.tablet.devices import measure, survey
from inkpad.tablet.profiles import load_profiles, user_folder


@click.command()
@click.option("--profiles", "list_profiles", is_flag=True, help="List the profiles instead, in the order of trial.")
def tablets(list_profiles: bool) -> None:
    """List the pen tablets that are attached, and say what stands in the way of using them."""
    if list_profiles:
        for profile in load_profiles():
            match = profile.match
            fits = ", ".join((*match.ids, *match.names, *match.ports, *match.pnp_ids)) or "any"
            click.echo(f"{profile.name:<24} {profile.transport:<9} {fits}")
        click.echo(f"Your own go in {user_folder()}")
        return
    found = survey()
    for device in found.devices:
        click.echo(f"{device.path}  {device.name}  {device.id}".rstrip())
        if device.profile:
            click.echo(f"  Profile: {device.profile.name} ({device.profile.transport})")
        click.echo(f"  {measure(device)}")
    if found.remedy:
        raise click.ClickException(f"{found.problem}\n{found.remedy}")
    if found.problem:
        click.echo(f"{found.problem} You can write in the app with a mouse or a finger.")
