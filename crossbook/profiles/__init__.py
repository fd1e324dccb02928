"""What each section is about, which links are translations, and the map of a collection."""
