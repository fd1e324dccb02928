"""A collection's links and labels as files."""
