"""Train and score several NER systems on one split: what `inkveil compare` runs."""
