"""A comparison for people to read: the same tables on a terminal and on a web page."""
