"""Measure what a masker leaks, on any labelled data."""

from inkveil.evaluate.document import Annotation, Document
from inkveil.evaluate.problems import Problems
from inkveil.evaluate.readers import read_documents

__all__ = ["Annotation", "Document", "Problems", "read_documents"]
