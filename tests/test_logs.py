import io
import logging

import pytest

from inkveil import Anonymizer
from inkveil.logs import WITHHELD, MaskingFilter


@pytest.fixture
def logged():
    def log_with(anonymizer=None, layout="%(message)s"):
        stream, logger = io.StringIO(), logging.Logger("test")
        handler = logging.StreamHandler(stream)
        handler.setFormatter(logging.Formatter(layout))
        handler.addFilter(MaskingFilter(anonymizer or Anonymizer(tier="rules")))
        logger.addHandler(handler)
        return logger, stream

    return log_with


def test_messages_arguments_and_extras_are_masked(logged):
    logger, stream = logged(layout="%(message)s|%(surname)s|%(count)d")
    logger.info("password=%s, 100%% of %d", "hunter2!x", 3, extra={"surname": "Okafor", "count": 7})
    assert stream.getvalue() == "password=[SECRET], 100% of 3|[PERSON]|7\n"


def test_the_default_finds_names():
    record = logging.makeLogRecord({"msg": "login by %s failed", "args": ("Margaret Okafor",)})
    assert MaskingFilter().filter(record)
    assert (record.getMessage(), record.args) == ("login by [PERSON] failed", ())


def test_tracebacks_are_masked_with_their_causes(logged):
    logger, stream = logged()
    address = "a@" + "example.org"
    try:
        try:
            {}[address]
        except KeyError as error:
            raise ValueError(f"no user {address}") from error
    except ValueError:
        logger.exception("failed", stack_info=True)
    assert "KeyError: '[EMAIL]'" in stream.getvalue()
    assert "ValueError: no user [EMAIL]" in stream.getvalue()
    assert address not in stream.getvalue()


def test_a_record_that_cannot_be_masked_is_withheld(logged, marks, capsys):
    logger, stream = logged(Anonymizer(taggers=[marks(("(", "PERSON", 1))]))
    logger.error("for %s", "a@example.org")
    logger.error("for %d", "a@example.org")
    assert (stream.getvalue(), capsys.readouterr().err) == (f"{WITHHELD}\n" * 2, "")


def test_two_handlers_mask_once(logged):
    logger, stream = logged(Anonymizer(tier="rules", operator="numbered"))
    logger.handlers *= 2
    logger.info("for a@example.org")
    assert stream.getvalue() == "for [EMAIL_1]\n" * 2
