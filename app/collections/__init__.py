"""Collections and their glossaries."""
