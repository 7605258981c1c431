"""Looking over pictures of handwriting, and correcting what was traced."""
