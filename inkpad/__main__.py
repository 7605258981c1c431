from inkpad.cli.main import main

main(prog_name="inkpad")
