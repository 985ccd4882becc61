"""Make a wheel of the inkveil that is running, so that a bundle needs neither a clone nor a build tool."""

import base64
import hashlib
import re
import zipfile
from importlib import metadata
from pathlib import Path

import inkveil
from inkveil.errors import InputError

_WHEEL = "Wheel-Version: 1.0\nGenerator: inkveil\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_EXTRA = re.compile(r"""\s*(?:;|\band\b)\s*extra\s*==\s*['"]([\w.-]+)['"]""")


def write_wheel(folder: Path) -> Path:
    name, package, installed = f"inkveil-{inkveil.__version__}", Path(inkveil.__file__).parent, _distribution()
    files = sorted(file for file in package.rglob("[!.]*") if file.is_file() and "__pycache__" not in file.parts)
    contents = {f"inkveil/{file.relative_to(package).as_posix()}": file.read_bytes() for file in files}
    for entry in ("METADATA", "entry_points.txt", "licenses/LICENSE", "licenses/NOTICE"):
        if (text := installed.read_text(entry)) is not None:
            contents[f"{name}.dist-info/{entry}"] = text.encode()
    contents[f"{name}.dist-info/WHEEL"] = _WHEEL.encode()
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
    listed = ((line, _EXTRA.search(line)) for line in _distribution().requires or ())
    return [_EXTRA.sub("", line) for line, marker in listed if not marker or marker[1] == extra]


def _distribution() -> metadata.Distribution:
    try:
        return metadata.distribution("inkveil")
    except metadata.PackageNotFoundError:
        raise InputError("a bundle needs inkveil to be installed, so that its requirements are known") from None


def _sum(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
