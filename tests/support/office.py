"""Makes office files with the real LibreOffice."""

import shutil
import subprocess

import pytest


def convert(sources, to, folder):
    """The files that it saves in `folder`. `to` is a suffix, with any filter after a colon."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", folder, *sources]
    subprocess.run(command, check=True, capture_output=True)
    return [folder / f"{source.stem}.{to.partition(':')[0]}" for source in sources]
