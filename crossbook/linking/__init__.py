"""From two books to ranked links between their sections."""
