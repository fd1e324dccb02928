"""Which sections have a counterpart, book against book and by language."""
