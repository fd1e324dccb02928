"""The offline jobs: read a book, build its vectors, link pairs, publish."""
