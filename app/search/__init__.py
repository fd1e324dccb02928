"""Search, concepts and translation memories."""
