from datetime import date

import pytest

from inkveil.replace.dates import read_date


@pytest.mark.parametrize(
    ("language", "written", "forty_days_on"),
    [
        ("en", "March 3rd, 1984", "April 12th, 1984"),
        ("en", "the 22nd of JAN 2021", "the 3rd of MAR 2021"),
        ("en", "Monday, 4 Jan 2021", "Saturday, 13 Feb 2021"),
        ("en", "Monday 4 January", "Saturday 13 February"),
        ("en", "1/5/99", "2/14/99"),
        ("en", "25/12/2020", "03/02/2021"),
        ("en", "2020-02-29T10:30:00Z", "2020-04-09T10:30:00Z"),
        ("en", "19840303", "19840412"),
        ("en", "05-Mar-84", "14-Apr-84"),
        ("en", "May 1984", "June 1984"),
        ("en", "1984", "1985"),
        ("en", "01.02.1984", "12.03.1984"),
        ("de", "3. Februar 1980", "14. März 1980"),
        ("de", "1.12.", "10.1."),
        ("fr", "1er juillet 1975", "10 août 1975"),
        ("it", "5 giugno 1990", "15 luglio 1990"),
        ("es", "3 de mayo de 1980", "12 de junio de 1980"),
        ("en", "3 de mayo de 1980", "12 de junio de 1980"),
    ],
)
def test_a_moved_date_keeps_its_form(language, written, forty_days_on):
    read = read_date(written, language, day_first=language != "en")
    assert read.write(read.day) == written
    assert read.write(read.moved(40)) == forty_days_on


@pytest.mark.parametrize("written", ["", "tres de mayo", "30 February 2020", "1990-1995", "May to June", "7", "٣/٤/٨٤"])
def test_what_is_not_wholly_understood_is_not_read(written):
    assert read_date(written, "en", day_first=False) is None


def test_the_calendar_has_an_end():
    read = read_date("9999-12-31", "en", day_first=False)
    assert read.day == date.max
    assert read.moved(40) is None
