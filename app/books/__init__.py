"""Books and their sections: reading, uploading, deleting."""
