"""From a picture to clean, level ink: the table, the light, the ruling and the tilt are taken out."""
