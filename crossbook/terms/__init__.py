"""Term links: from a term in a section to the place in another book that explains it."""
