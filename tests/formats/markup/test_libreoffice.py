import re
import subprocess
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.heavy

LETTER = """<html><head><meta name="author" content="Tobias Wendlandt"></head><body>
<p>Dear Mar<b>lene</b> <i>Okonkwo</i>, please <a href="mailto:m.okonkwo@posteo.de">write</a> about the garden.</p>
<table><tr><th>Nachname</th><th>Art</th></tr><tr><td>Sommer</td><td>12</td></tr></table></body></html>"""


def test_files_that_libreoffice_wrote(through, shipped, tmp_path):
    def convert(name, kind, *options):
        command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", *options]
        subprocess.run([*command, "--convert-to", kind, "--outdir", "made", name], cwd=tmp_path, check=True)
        return (tmp_path / "made" / name).with_suffix(f".{kind.partition(':')[0]}").read_text(encoding="utf-8")

    (tmp_path / "letter.html").write_text(LETTER)
    flat = convert("letter.html", "fodt", "--infilter=HTML (StarWriter)")
    (tmp_path / "letter.fodt").write_text(flat, encoding="utf-8")
    page = convert("letter.fodt", "html")
    for ending, content in (("html", page), ("xml", flat)):
        masked = through(shipped("fast"), ending, content)
        assert "Okonkwo" in content
        assert re.findall("(?i)lene|okonkwo|wendlandt|sommer", masked) == []
    ElementTree.fromstring(masked)
    (tmp_path / "masked.fodt").write_text(masked, encoding="utf-8")
    assert "Dear [PERSON], please write about the garden." in convert("masked.fodt", "txt:Text")
