"""A seeded generator of labelled documents: templates filled with invented values."""

from inkveil.train.synth.documents import LANGUAGES, SynthDocument, generate
from inkveil.train.synth.names import ORIGINS, draw_name
from inkveil.train.synth.noise import add_noise
from inkveil.train.synth.values import Values

__all__ = ["LANGUAGES", "ORIGINS", "SynthDocument", "Values", "add_noise", "draw_name", "generate"]
