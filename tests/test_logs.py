import datetime
import io
import logging
import pickle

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
    assert (record.getMessage(), record.args) == ("login by [PERSON] failed", ("[PERSON]",))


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


def filtered(message, *arguments, anonymizer=None, **extras):
    record = logging.LogRecord("test", logging.INFO, "", 0, message, arguments, None)
    vars(record).update(extras)
    assert MaskingFilter(anonymizer or Anonymizer(tier="rules")).filter(record)
    return pickle.loads(pickle.dumps(record))  # as a queue between processes does


def test_a_formatter_may_unpack_the_arguments(marks):
    access = pytest.importorskip("uvicorn.logging").AccessFormatter("%(client_addr)s %(request_line)s %(status_code)s")
    request = ('%s - "%s %s HTTP/%s" %d', "203.0.113.9:5", "GET", "/?to=a%40example.org", "1.1", 200)
    assert access.format(filtered(*request)) == "[IP]:5 GET /?to=[EMAIL] HTTP/1.1 200 OK"
    assert WITHHELD in access.format(filtered(*request, anonymizer=Anonymizer(taggers=[marks(("(", "PERSON", 1))])))


@pytest.mark.parametrize(
    ("message", "arguments", "expected"),
    [
        ("customer no. %06d: %5.1f%% %r", (448120, 2.25, "100%"), "customer no. [PERSONAL_ID]:   2.2% '100%'"),
        ("to %s@%s", ("ada", "example.org"), "to [EMAIL]"),
        ("to a@example.org %.2s", ("b@example.org",), "to [EMAIL] b@"),
        ("to %(mail)s", ({"mail": "a@example.org", "other": "b@example.org"},), "to [EMAIL]"),
        ("to %s", ({"mail": "a@example.org"},), "to {'mail': '[EMAIL]'}"),
        ("%*d a@example.org", (3, 7), "  7 [EMAIL]"),
        ("100% a@example.org", (), "100% [EMAIL]"),
        (KeyError("a@example.org"), (), "'[EMAIL]'"),
    ],
)
def test_the_arguments_hold_no_more_than_the_message_shows(message, arguments, expected):
    record = filtered(message, *arguments)
    assert record.getMessage() == expected
    assert "example.org" not in repr(vars(record))


@pytest.mark.parametrize(
    ("layout", "style", "expected"),
    [
        ("%(customer_id)d %(customer_id).1f %(customer_id)s", "%", "0 0.0 [PERSONAL_ID]"),
        ("{customer_id:08d} {dob:%Y}", "{", "[PERSONAL_ID] [BIRTH_DATE]"),
    ],
)
def test_a_masked_extra_still_fits_its_format(layout, style, expected):
    record = filtered("paid", customer_id=448120, dob=datetime.date(1964, 11, 9))
    assert logging.Formatter(layout, style=style, validate=False).format(record) == expected
