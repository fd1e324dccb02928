"""The pages for students: the library, the reader, and the panel that platforms embed."""
