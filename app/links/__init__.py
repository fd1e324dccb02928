"""The main query: the links of a section."""
