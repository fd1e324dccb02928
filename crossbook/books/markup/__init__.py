"""The one mapping from HTML, as pandoc writes it and as EPUBs and courses hold it, to sections."""
