"""Getting back what a person made: from the bin, or from a damaged file."""
