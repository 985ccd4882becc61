import html
import subprocess
import zipfile
from itertools import count
from posixpath import dirname, join, normpath
from urllib.parse import unquote

import pytest
from lxml import etree

from inkveil import Anonymizer
from inkveil.files import mask_file

_OFFICE = "http://schemas.openxmlformats.org"
_MICROSOFT = "http://schemas.microsoft.com/office"
_NAMESPACES = {
    "w": f"{_OFFICE}/wordprocessingml/2006/main",
    "r": f"{_OFFICE}/officeDocument/2006/relationships",
    "a": f"{_OFFICE}/drawingml/2006/main",
    "c": f"{_OFFICE}/drawingml/2006/chart",
    "pic": f"{_OFFICE}/drawingml/2006/picture",
    "wp": f"{_OFFICE}/drawingml/2006/wordprocessingDrawing",
    "dgm": f"{_OFFICE}/drawingml/2006/diagram",
    "m": f"{_OFFICE}/officeDocument/2006/math",
    "mc": f"{_OFFICE}/markup-compatibility/2006",
    "vt": f"{_OFFICE}/officeDocument/2006/docPropsVTypes",
    "ep": f"{_OFFICE}/officeDocument/2006/extended-properties",
    "op": f"{_OFFICE}/officeDocument/2006/custom-properties",
    "w15": f"{_MICROSOFT}/word/2012/wordml",
    "wps": f"{_MICROSOFT}/word/2010/wordprocessingShape",
    "tc": f"{_MICROSOFT}/spreadsheetml/2018/threadedcomments",
    "ac": f"{_MICROSOFT}/spreadsheetml/2010/11/ac",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}


class Package:
    """An Office file that is built and read without the code under test."""

    def __init__(self, path):
        self.path = path
        with zipfile.ZipFile(path) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
            self.comment = archive.comment

    def save(self):
        with zipfile.ZipFile(self.path, "w") as archive:
            archive.comment = self.comment
            for name, data in self.parts.items():
                archive.writestr(name, data)
        return self.path

    @staticmethod
    def xml(markup):
        declared = "".join(f' xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
        return list(etree.fromstring(f'<all xmlns="{_OFFICE}/spreadsheetml/2006/main"{declared}>{markup}</all>'))

    def insert(self, part, parent, markup, at=0):
        root = etree.fromstring(self.parts[part])
        holder = next(root.iter(f"{{*}}{parent}"))
        at = len(holder) if at is None else at
        holder[at:at] = self.xml(markup)
        self.parts[part] = etree.tostring(root)

    def replace(self, part, old, new):
        assert old.encode() in self.parts[part]
        self.parts[part] = self.parts[part].replace(old.encode(), new.encode())

    def link(self, source, kind, target, *, external=False):
        folder, _, file = source.rpartition("/")
        listing = f"{folder}/_rels/{file}.rels".lstrip("/")
        empty = f'<Relationships xmlns="{_OFFICE}/package/2006/relationships"/>'
        root = etree.fromstring(self.parts.get(listing, empty))
        identifier, mode = f"rId{100 + len(root)}", {"TargetMode": "External"} if external else {}
        etree.SubElement(root, root.tag[:-1], Id=identifier, Type=f"{_NAMESPACES['r']}/{kind}", Target=target, **mode)
        self.parts[listing] = etree.tostring(root)
        return identifier

    def add(self, name, content, source, kind, content_type="application/xml"):
        self.parts[name] = content if isinstance(content, bytes) else etree.tostring(self.xml(content)[0])
        entry = f'<Override PartName="/{name}" ContentType="{content_type}"/></Types>'
        self.replace("[Content_Types].xml", "</Types>", entry)
        return self.link(source, kind, f"/{name}")

    def all(self, part, path):
        namespaces = {**_NAMESPACES, "x": f"{_OFFICE}/spreadsheetml/2006/main"}
        return etree.fromstring(self.parts[part]).xpath(path, namespaces=namespaces)

    def holding(self, *words):
        """The parts whose name, bytes or joined text hold one of the words."""
        found = []
        for name, data in {**self.parts, "archive comment": self.comment}.items():
            text = name + unquote(html.unescape(data.decode(errors="replace")))
            if name.endswith(".xml"):
                text += "".join(etree.fromstring(data).itertext())
            found += [(name, word) for word in words if word.lower() in text.lower()]
        return found

    def loose_ends(self):
        """References to a part or a relationship that is not there."""
        ends = [name for name in self.all("[Content_Types].xml", "//@PartName") if name[1:] not in self.parts]
        for name in self.parts:
            if name.endswith(".rels"):
                targets = self.all(name, "//*[not(@TargetMode)]/@Target")
                paths = (normpath(join(dirname(dirname(name)), unquote(target))).lstrip("/") for target in targets)
                ends += [path for path in paths if path not in self.parts]
            elif name.endswith(".xml"):
                listing = join(dirname(name), "_rels", name.rpartition("/")[2] + ".rels")
                known = self.all(listing, "//@Id") if listing in self.parts else []
                ends += [used for used in self.all(name, "//@r:*") if used and used not in known]
        return ends


@pytest.fixture(scope="session")
def package():
    return Package


@pytest.fixture(scope="session")
def rules():
    return Anonymizer(tier="rules", threads=1)


@pytest.fixture(scope="session")
def masked(rules):
    """`masked(path)` is the masked Package, checked for loose ends."""
    numbers = count()

    def mask(path, anonymizer=rules, **options):
        target = path.with_stem(f"masked{next(numbers)}")
        mask_file(anonymizer, path, target, **options)
        result = Package(target)
        assert result.loose_ends() == []
        return result

    return mask


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")

    def convert(kind, *paths):
        folder = tmp_path_factory.mktemp("converted")
        command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", kind]
        subprocess.run([*command, "--outdir", folder, *paths], check=True, capture_output=True, timeout=600)
        return [folder / f"{path.stem}.{kind}" for path in paths]

    return convert


@pytest.fixture(scope="session")
def pdf_text():
    return lambda path: subprocess.run(["pdftotext", path, "-"], check=True, capture_output=True, text=True).stdout
