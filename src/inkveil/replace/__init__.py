"""Text and spans to text."""
