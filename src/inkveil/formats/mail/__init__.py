"""E-mail messages and mailboxes. A header or part that does not change keeps its bytes."""
