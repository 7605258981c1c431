"""From centre lines to what a pen leaves: tracks, outlines and pixels."""
