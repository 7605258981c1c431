import re
from pathlib import Path

import pytest

import inkpad
from inkpad.errors import FrozenHandError


def test_each_interface_gives_its_own_next_step(mine, ink_file, run, drive):
    mine.freeze()
    with pytest.raises(FrozenHandError, match=r"^'mine' is frozen$") as raised:
        inkpad.Hand.enroll("mine", ink_file())
    assert "`inkpad hands unfreeze`" in run("hands", "exclude", "mine", 1).stderr
    driver = drive()
    driver.app.failed(raised.value)
    assert "Press Unfreeze" in driver.notice and "inkpad" not in driver.notice


def test_no_library_error_names_a_flag():
    package = Path(inkpad.__file__).parent
    sources = [path for path in package.rglob("*.py") if "cli" not in path.relative_to(package).parts]
    raised = [found for path in sources for found in re.findall(r"raise \w+Error\(\s*f?\".*", path.read_text("utf-8"))]
    assert len(raised) > 100
    assert not [message for message in raised if re.search(r"\s--[a-z]", message)]
