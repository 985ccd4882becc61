"""Blind evaluation: freeze a test set, measure each arm on it once, and keep receipts that can be checked."""

from inkveil.evaluate.blind.custody import Verification, freeze, measure, verify

__all__ = ["Verification", "freeze", "measure", "verify"]
