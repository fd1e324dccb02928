"""Book trees, and one reader per file format."""
