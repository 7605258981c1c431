"""The hand that users hold, its file and its store."""
