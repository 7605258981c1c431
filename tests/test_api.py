import subprocess
import sys

from pypdf import PdfReader

import inkpad


def test_importing_it_loads_no_heavy_library():
    code = "import sys; from inkpad import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "inkpad.printing.printer" in loaded
    assert not {"cv2", "pygame", "reportlab", "pypdf", "openpyxl", "torch", "fontTools"} & set(loaded)


def test_every_name_is_documented():
    assert not [name for name in dir(inkpad) if not getattr(inkpad, name).__doc__]


def test_a_card_by_call_is_the_card_by_command(run):
    run("card", "With love", "--template", "birthday", "--copies", 2, "--seed", 3, "--pen", "felt", "-o", "command.pdf")
    inkpad.make_card(inkpad.Hand.load(), "birthday", "With love", copies=2, seed=3, pen="felt").save("call.pdf")
    command, call = (
        [page.get_contents().get_data() for page in PdfReader(f"{by}.pdf").pages] for by in ("command", "call")
    )
    assert command == call and len(call) == 2 and call[0] != call[1]


def test_the_imports_that_released_manuals_show_still_work():
    shown = {
        "page.templates": ["load_template"],
        "workflows.cards": ["Scribe"],
        "hand.blending": ["Blend"],
        "hand.teaching": ["teach", "borrow"],
        "hand.identifying": ["rank_hands"],
        "hand.traits": ["traits"],
        "ink.writing": ["inkml_bytes", "unipen_bytes"],
        "tablet.stream": ["PenStream"],
        "tablet.samples": ["ink_of"],
        "tablet.resampling": ["Resampler"],
    }
    for module, names in shown.items():
        assert all(callable(getattr(__import__(f"inkpad.{module}", fromlist=names), name)) for name in names)
