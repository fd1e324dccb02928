"""From running text to words that can be compared."""
