"""Banking, choosing and looking after hands."""
