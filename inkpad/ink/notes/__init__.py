"""Reads the pen's strokes from the files of note-taking devices and apps."""
