"""Train on another machine: one archive goes there, and one comes back."""
