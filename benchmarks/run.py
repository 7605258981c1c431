"""Time every feature through Python, the command and the window, at the usual size and at ten times that.

    python benchmarks/run.py [AREA ...]

Run it on an idle Linux machine with Xvfb. It prints the tables in docs/performance.md. An area is another module here
with a `rows` function; each runs in a process and a folder of its own.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PRINTING = "import {0}\nfor job, result in {0}.rows(): print(f'| {{job}} | {{result}} |', flush=True)"


def main() -> None:
    areas = sys.argv[1:] or sorted(path.stem for path in HERE.glob("*.py") if path.stem not in ("run", "rig"))
    search = [str(HERE), str(HERE.parent / "tests/support"), *filter(None, [os.environ.get("PYTHONPATH")])]
    for area in areas:
        print(f"\n### {area.capitalize()}\n\n| Job | Result |\n|---|---|", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            own = {
                "INKPAD_HOME": f"{folder}/home",
                "PYTHONPATH": os.pathsep.join(search),
                "PYGAME_HIDE_SUPPORT_PROMPT": "1",
            }
            subprocess.run([sys.executable, "-c", PRINTING.format(area)], cwd=folder, env=os.environ | own, check=True)


if __name__ == "__main__":
    main()
