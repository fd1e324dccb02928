"""How well books and chapters belong in their collection."""
