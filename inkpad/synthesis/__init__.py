"""From text and a style to words of ink."""
