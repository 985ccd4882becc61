"""The HTTP server. One process speaks HTTP and holds the conversations; those in `work` do all that takes time."""
