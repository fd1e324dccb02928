"""Jobs: queueing and watching offline work."""
