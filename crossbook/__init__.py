"""The library: books, glossaries, text, linking and evaluation. No web, no database."""
