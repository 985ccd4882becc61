"""Find and remove personal data in English, German, French, Italian and Spanish text, offline."""

__version__ = "0.1.0"
