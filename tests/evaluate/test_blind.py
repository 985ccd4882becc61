import gzip
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from inkveil import Anonymizer, InputError
from inkveil.evaluate import Settings
from inkveil.evaluate.blind import freeze, measure, verify
from inkveil.evaluate.blind.chain import digest

FIXTURES = Path(__file__).parent / "fixtures"
ROWS = [{"id": f"row{n}", "text": f"zelda{n}@example.org wrote", "spans": [[0, 18, "EMAIL"]]} for n in range(5)]
QUICK = Settings(resamples=20)


@pytest.fixture
def frozen(jsonl, tmp_path):
    data, receipts = jsonl(ROWS), tmp_path / "receipts"
    freeze(data, receipts, sample=3)
    return data, receipts


def test_a_receipt_binds_everything_and_shows_totals_only(frozen, jsonl, tmp_path):
    data, receipts = frozen
    anonymizer, training = Anonymizer(tier="rules"), jsonl(ROWS, "train.jsonl")
    receipt = measure(data, anonymizer, receipts, Settings(training=[training], scope={"*": {"direct": ["EMAIL"]}}))
    assert (receipt["documents"], receipt["figures"]["characters.covered"]) == (3, 1)
    assert receipt["arm"].items() >= anonymizer.fingerprint().items()
    assert len(receipt["code"]["sha256"]) == len(receipt["settings"]["scope"]) == 64
    assert receipt["overlap"][0]["identical"] == 3
    stored = (receipts / "chain.jsonl").read_text()
    assert not [word for word in ("zelda", "row1", "by_label", "confusion", str(tmp_path)) if word in stored]
    assert verify(receipts).faults == ()
    assert verify(receipts).head == receipt["hash"]


def test_the_same_arm_is_refused_and_another_is_not(frozen):
    data, receipts = frozen
    measure(data, Anonymizer(tier="rules"), receipts, QUICK)
    with pytest.raises(InputError, match=r"already measured.*Entry 2"):
        measure(data, Anonymizer(tier="rules"), receipts, Settings(seed=4, maps=["none"]))
    measure(data, Anonymizer("strict", tier="rules"), receipts, QUICK)
    assert verify(receipts).entries == 3


def test_repacking_the_files_makes_no_new_arm_or_set(frozen, jsonl, tmp_path):
    data, receipts = frozen
    measure(data, jsonl(ROWS, "found"), receipts, QUICK)
    (packed := tmp_path / "other.gz").write_bytes(gzip.compress(data.read_bytes()))
    freeze(packed, receipts, sample=3)
    with pytest.raises(InputError, match="already measured"):
        measure(packed, jsonl(ROWS[::-1], "renamed"), receipts, QUICK)


def test_racing_runs_leave_one_receipt(frozen, jsonl):
    data, receipts = frozen
    found = jsonl(ROWS, "found")
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(measure, data, found, receipts, QUICK) for _ in range(4)]
    assert sorted(isinstance(run.exception(), InputError) for run in runs) == [False, True, True, True]
    assert (verify(receipts).entries, verify(receipts).faults) == (2, ())


def _rehashed(line):
    entry = {key: value for key, value in json.loads(line).items() if key != "hash"} | {"documents": 9}
    return json.dumps(entry | {"hash": digest(entry)})


@pytest.mark.parametrize(
    "tamper",
    [
        lambda lines: [*lines[:2], lines[2].replace('"documents":3', '"documents":4'), lines[3]],
        lambda lines: [*lines[:2], _rehashed(lines[2]), lines[3]],
        lambda lines: [*lines[:3], _rehashed(lines[3])],
        lambda lines: [*lines[:2], lines[3]],
        lambda lines: [*lines[:2], lines[3], lines[2]],
        lambda lines: lines[:3],
        lambda lines: lines[1:],
        lambda lines: [*lines, "junk"],
        lambda _lines: [],
    ],
)
def test_tampering_is_found_and_stops_further_receipts(frozen, jsonl, tamper):
    data, receipts = frozen
    for spans in ([], [[0, 5]]):
        measure(data, jsonl([row | {"spans": spans} for row in ROWS], "found"), receipts, QUICK)
    chain = receipts / "chain.jsonl"
    chain.write_text("\n".join(tamper(chain.read_text().splitlines())))
    assert verify(receipts).faults
    with pytest.raises(InputError, match="chain is broken"):
        measure(data, jsonl(ROWS, "found"), receipts, QUICK)


def test_only_a_published_head_shows_a_chain_rolled_back(frozen, jsonl):
    data, receipts = frozen
    before = (receipts / "chain.jsonl").read_bytes()
    head = measure(data, jsonl(ROWS, "found"), receipts, QUICK)["hash"]
    assert not verify(receipts, head=head).faults
    (receipts / "chain.jsonl").write_bytes(before)
    assert not verify(receipts).faults
    assert "cut short" in verify(receipts, head=head).faults[0]


def test_a_changed_missing_or_unfrozen_set(frozen, jsonl):
    data, receipts = frozen
    with pytest.raises(InputError, match="already frozen"):
        freeze(data, receipts)
    with pytest.raises(InputError, match="not frozen"):
        measure(jsonl(ROWS[:2], "other"), data, receipts)
    jsonl(ROWS[1:])
    assert verify(receipts).faults == ("data.jsonl has changed since it was frozen",)
    with pytest.raises(InputError, match="has changed"):
        measure(data, data, receipts)
    data.unlink()
    assert "not found" in verify(receipts).faults[0]
    assert not verify(receipts, check_files=False).faults


def test_a_set_outside_the_project_is_known_by_name_alone(tmp_path):
    data, receipts = shutil.copytree(FIXTURES / "brat", tmp_path / "far" / "notes"), tmp_path / "project" / "receipts"
    assert "path" not in freeze(data, receipts)["set"]
    assert not verify(receipts, [data]).faults
    (data / "note.ann").write_text("")
    assert verify(receipts, [data.parent]).faults == ("notes has changed since it was frozen",)


def test_version_1_stays_verifiable():
    result = verify(FIXTURES / "receipts-1", check_files=False)
    assert (result.faults, result.entries) == ((), 2)
