"""The `inkpad` command."""
