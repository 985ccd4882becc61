"""Turn a file's bytes into text, and changed text back into the same kind of file. One module a format."""
