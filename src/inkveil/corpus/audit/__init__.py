"""Measure what filters throw away and what they let through."""

from inkveil.corpus.audit.page import page
from inkveil.corpus.audit.rows import Fields, Row, read_rows
from inkveil.corpus.audit.run import Options, audit

__all__ = ["Fields", "Options", "Row", "audit", "page", "read_rows"]
