import pytest

from tests.surface import RECORD, surface

pytestmark = pytest.mark.heavy


def test_names_flags_and_routes_are_those_on_record():
    """A line that is missing breaks someone's program. A new one can never be taken back."""
    assert surface() == RECORD.read_text().splitlines()
