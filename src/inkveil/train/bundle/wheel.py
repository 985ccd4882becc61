"""Make a wheel of the inkveil that is running, so that a bundle needs neither a clone nor a build tool."""

import base64
import hashlib
import re
import tomllib
import zipfile
from email import message_from_string
from importlib import metadata
from pathlib import Path
from typing import Any

import inkveil
from inkveil.errors import InputError

_PACKAGE = Path(inkveil.__file__).parent
_ENTRY_POINTS = "[console_scripts]\ninkveil = inkveil.cli:main\n"
_WHEEL = "Wheel-Version: 1.0\nGenerator: inkveil\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_EXTRA = re.compile(r"""\s*(?:;|\band\b)\s*extra\s*==\s*['"]([\w.-]+)['"]""")


def write_wheel(folder: Path) -> Path:
    name = f"inkveil-{inkveil.__version__}"
    files = sorted(file for file in _PACKAGE.rglob("[!.]*") if file.is_file() and "__pycache__" not in file.parts)
    contents = {f"inkveil/{file.relative_to(_PACKAGE).as_posix()}": file.read_bytes() for file in files}
    for entry, text in (_description() | {"WHEEL": _WHEEL, "entry_points.txt": _ENTRY_POINTS}).items():
        contents[f"{name}.dist-info/{entry}"] = text.encode()
    record = "".join(f"{entry},sha256={_sum(content)},{len(content)}\n" for entry, content in contents.items())
    contents[f"{name}.dist-info/RECORD"] = f"{record}{name}.dist-info/RECORD,,\n".encode()
    path = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for entry, content in contents.items():
            info = zipfile.ZipInfo(entry)  # undated, so that the same code gives the same sum
            info.external_attr = 0o644 << 16
            wheel.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return path


def requirements(extra: str) -> list[str]:
    """Those of the base install and of `extra`."""
    lines = message_from_string(_description()["METADATA"]).get_all("Requires-Dist", [])
    listed = ((line, _EXTRA.search(line)) for line in lines)
    return [_EXTRA.sub("", line) for line, marker in listed if not marker or marker[1] == extra]


def _description() -> dict[str, str]:
    """The files of the wheel's .dist-info. In a clone, what was recorded on installing may be out of date."""
    clone = _PACKAGE.parents[1]
    if _PACKAGE.parent.name == "src" and (clone / "pyproject.toml").is_file():
        project = tomllib.loads((clone / "pyproject.toml").read_text(encoding="utf-8")).get("project", {})
        if project.get("name") == "inkveil":
            licence = {f"licenses/{file.name}": file.read_text(encoding="utf-8") for file in clone.glob("LICENSE")}
            return {"METADATA": _metadata(project), **licence}
    try:
        installed = metadata.distribution("inkveil")
    except metadata.PackageNotFoundError:
        raise InputError("a bundle needs inkveil to be installed, so that its requirements are known") from None
    return {entry: text for entry in ("METADATA", "licenses/LICENSE") if (text := installed.read_text(entry))}


def _metadata(project: dict[str, Any]) -> str:
    lines = ["Metadata-Version: 2.1", "Name: inkveil", f"Version: {inkveil.__version__}"]
    lines += [f"Requires-Python: {project['requires-python']}"]
    lines += [f"Requires-Dist: {line}" for line in project["dependencies"]]
    for extra, needed in project["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}"]
        lines += [f"Requires-Dist: {line}{' and' if ';' in line else ';'} extra == '{extra}'" for line in needed]
    return "\n".join(lines) + "\n"


def _sum(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
