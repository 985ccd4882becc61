import os
import subprocess
import sys
from pathlib import Path

import pytest

HEAVY = "import pytest, not_installed\npytestmark = [pytest.mark.heavy]\n"
LIGHT = "import pytest\ndef test_light(): pass\n@pytest.mark.heavy\ndef test_heavy(): pytest.skip('no program')\n"


@pytest.mark.parametrize(
    ("suite", "files", "status", "summary"),
    [
        ("base", {"test_b.py": HEAVY, "c/test_c.py": HEAVY, "c/conftest.py": "import not_installed"}, 0, "1 passed"),
        ("all", {}, 1, "allows no skip"),
    ],
)
def test_base_imports_nothing_heavy_and_all_allows_no_skip(tmp_path, suite, files, status, summary):
    (tmp_path / "c").mkdir()
    for name, content in {"test_a.py": LIGHT, **files}.items():
        (tmp_path / name).write_text(content)
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parent), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "suites", "--suite", suite]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.returncode == status
    assert summary in done.stdout
