"""Search across languages, by words, concepts and passages."""
