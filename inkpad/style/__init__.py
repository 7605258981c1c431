"""From a writer's glyphs to their style: DSD vectors, templates and habits."""
