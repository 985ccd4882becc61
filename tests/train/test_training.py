import json
from itertools import islice
from random import Random

import pytest
import torch
from typer.testing import CliRunner

from inkveil import Anonymizer, InputError, Span
from inkveil.cli import app
from inkveil.detect.tagger.folder import SHIPPED, open_folder
from inkveil.train.batches import batches_of, windows_of
from inkveil.train.loop import Schedule, fit
from inkveil.train.mixture import Mixture
from inkveil.train.networks import Architecture
from inkveil.train.sources import read_sources
from inkveil.train.targets import CLASSES, Example, mask_of, targets_of

pytestmark = pytest.mark.heavy
COLOURS = ["teal", "ochre", "mauve", "amber", "indigo", "olive", "coral", "ivory"]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"id": n, "lang": "en", **row}) + "\n" for n, row in enumerate(rows)))
    return str(path)


def shelves(label):
    """A convention that no shipped model knows: the colour of a shelf is secret."""
    for n in range(160):
        colour, before = COLOURS[n % 8], f"Box {n} stands on shelf "
        span = {"start": len(before), "end": len(before) + len(colour), "label": label}
        yield {"text": f"{before}{colour} today.", "spans": [span]}


def test_fine_tuning_learns_a_convention_and_keeps_the_rest(tmp_path, shipped):
    data, text = (
        write_rows(tmp_path / "data.jsonl", shelves("CODEWORD")),
        "Box 7 stands on shelf teal today. Ask Maren Okonjo.",
    )
    arguments = ["train", data, "--kind", "tagger", "-o", str(tmp_path / "model"), "--label", "CODEWORD=SECRET"]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.stderr
    assert "teal" in shipped().anonymize(text).text
    tuned = Anonymizer(taggers=[tmp_path / "model"])
    assert tuned.anonymize(text).text == "Box 7 stands on shelf [SECRET] today. Ask [PERSON]."


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (list(shelves("SECRETE")), "Did you mean 'SECRET'"),
        (list(islice(shelves("SECRET"), 1)), "at least two documents"),
        ([{"text": "nothing", "spans": []}], "no labelled span"),
    ],
)
def test_unusable_data_is_a_clear_error(tmp_path, rows, message):
    result = CliRunner().invoke(app, ["train", write_rows(tmp_path / "data.jsonl", rows), "-o", str(tmp_path / "m")])
    assert (result.exit_code, (tmp_path / "m").exists()) == (2, False)
    assert message in result.stderr


def test_a_names_only_source_leaves_other_values_open(tmp_path):
    text = "Mr Tamm wrote from it@example.org"
    row = {"text": text, "source": "wikigold", "spans": [{"start": 0, "end": 7, "label": "PER"}]}
    write_rows(tmp_path / "set.jsonl", [row, row | {"source": "ler"}])
    (source,) = read_sources(tmp_path, {})
    assert source.examples[0].spans == (Span(3, 7, "PERSON"),)
    pieces = open_folder(SHIPPED).vocabulary.encode(text)
    allowed = dict(zip(pieces.starts.tolist(), targets_of(source.examples[0], pieces)[0].tolist(), strict=True))
    assert allowed[3] == mask_of(["PERSON"])
    assert not allowed[text.index("wrote")] & mask_of(["PERSON", "EMAIL"])
    assert allowed[text.index("it@")] & mask_of(["O", "EMAIL"]) == mask_of(["O", "EMAIL"])


def run(checkpoint, rounds_to_run, fingerprint="same"):
    vocabulary, mixture = open_folder(SHIPPED).vocabulary, Mixture([], 2000, seed=1)

    def batches(number):
        return batches_of(windows_of(mixture.examples(number), vocabulary), vocabulary, 300, Random(number))

    torch.manual_seed(0)
    network = Architecture("convolutional", 384, 16, 2, len(CLASSES)).build()
    validation = batches_of(windows_of([Example("a b", ())], vocabulary), vocabulary, 300, Random(0))
    reports = list(islice(fit(network, batches, validation, Schedule(3, 1e-3), checkpoint, fingerprint), rounds_to_run))
    return network.head.weight, [report.number for report in reports]


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    unbroken, _ = run(tmp_path / "whole.pt", 9)
    run(tmp_path / "cut.pt", 1)
    resumed, rounds = run(tmp_path / "cut.pt", 9)
    assert rounds == [2, 3]
    assert torch.equal(resumed, unbroken)
    with pytest.raises(InputError, match="other data or settings"):
        run(tmp_path / "cut.pt", 9, fingerprint="changed")
