"""Sources that are laid out in pages, regions and lines: PAGE, ALTO and Word."""
