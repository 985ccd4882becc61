"""Measure what a masker leaks, on any labelled data."""

from inkveil.evaluate.document import Annotation, Document
from inkveil.evaluate.problems import Problems
from inkveil.evaluate.readers import read_documents
from inkveil.evaluate.report import Report
from inkveil.evaluate.run import evaluate
from inkveil.evaluate.settings import Settings
from inkveil.evaluate.writers import write_documents

__all__ = ["Annotation", "Document", "Problems", "Report", "Settings", "evaluate", "read_documents", "write_documents"]
