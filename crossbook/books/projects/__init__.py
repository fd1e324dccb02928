"""Books of several files: zips, folders and course exports."""
