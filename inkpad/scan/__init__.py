"""Pictures of handwriting to ink."""
