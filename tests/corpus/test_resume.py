import errno
import gzip
import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from inkveil import InputError, Policy
from inkveil.corpus.work import Work

SUICIDE = """
import contextlib, itertools, os, signal
from inkveil.corpus import Settings, clean_corpus
steps = itertools.count()
def advance(_):
    if next(steps) == 5:
        os.kill(os.getpid(), signal.SIGKILL)
clean_corpus("in", "out", Settings(tier="rules"), workers=2, progress=lambda _: contextlib.nullcontext(advance))
"""


@pytest.fixture
def corpus(put, documents):
    plain = put("in/a.jsonl", [*documents(10, 9000), {}]).read_bytes()
    put("in/b.jsonl.gz", gzip.compress(plain * 3))


class StopError(Exception):
    pass


def stop(_done):
    raise StopError


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_every_step_of_writing_changes_no_byte(corpus, clean, files_in, word_filter):
    settings = {"filters": word_filter()}

    def run(root):
        return clean("in", f"{root}/out", settings, dropped=f"{root}/dropped", attributes=f"{root}/tags")

    whole = run("whole")
    skipped = set()
    for moment in itertools.count():
        if not (child := os.fork()):
            try:
                # Every file is synced before it takes its name, and its folder after.
                calls = itertools.count(-moment)
                os.fsync = lambda _, calls=calls: next(calls) or os.kill(os.getpid(), signal.SIGKILL)
                run(moment)
            finally:
                os._exit(0)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            break
        for shard in Path(f"{moment}/out").glob("[ab]*"):
            assert shard.read_bytes() == Path("whole/out", shard.name).read_bytes()
        resumed = run(moment)
        skipped.add(resumed.skipped)
        assert resumed.counts == whole.counts
        assert files_in(str(moment)) == files_in("whole")
    assert skipped == {0, 1, 2}


def test_a_killed_parent_leaves_no_worker_and_the_run_resumes(corpus, clean, files_in):
    # The workers share its standard error, so this returns only when they have all ended.
    killed = subprocess.run([sys.executable, "-c", SUICIDE], capture_output=True, timeout=120)
    assert (killed.returncode, killed.stderr) == (-signal.SIGKILL, b"")
    assert list(Path("out").glob(".*.part"))
    assert clean(workers=3).skipped == 1
    clean(output="whole")
    assert files_in("out") == files_in("whole")


def test_a_second_run_is_refused_while_the_first_lives(corpus, clean):
    def intrude(_total):
        with pytest.raises(InputError, match="another run"):
            clean(restart=True)
        return nullcontext(lambda _done: None)

    assert clean(progress=intrude).written == 2


def test_a_write_that_the_system_refuses_loses_nothing(corpus, put, clean, documents, files_in):
    put("in/c.jsonl", documents(40, 9000))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(InputError, match=r"out/c\.jsonl: cannot be written .* Finished shards are kept"):
            clean()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(Path("out").rglob("*.part"))
    assert clean().skipped == 2
    clean(output="whole")
    assert files_in("out") == files_in("whole")


@pytest.mark.parametrize("room", range(4))
def test_a_disk_that_fills_while_files_are_synced(corpus, clean, files_in, monkeypatch, room):
    def sync(_descriptor, calls=itertools.count()):  # noqa: B008
        if next(calls) >= 2 * room:
            raise OSError(errno.ENOSPC, "full")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space left"):
        patch.setattr(os, "fsync", sync)
        clean()
    clean()
    clean(output="whole")
    assert files_in("out") == files_in("whole")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"tier": "fast"}}, "tier was rules and is now fast; model has changed"),
        ({"settings": {"policy": Policy(threshold=0.5)}}, "policy has changed"),
        ({"settings": {"operator": "redact"}}, "operator was placeholder and is now redact"),
        ({"settings": {"filters": "filters.toml"}}, "filters was not set and is now list"),
        ({"text_field": "pad"}, "text-field was text and is now pad"),
        ({"dropped": "dropped"}, "dropped was not set"),
        ({"inputs": "in/a.jsonl"}, "the input of b.jsonl.gz is gone"),
        ({"inputs": ["in", "c.jsonl"]}, "the input c.jsonl is new"),
    ],
)
def test_changes_refuse_to_resume(corpus, put, clean, files_in, word_filter, options, message):
    word_filter()
    put("c.jsonl", "")
    clean()
    before = files_in("out")
    with pytest.raises(InputError, match=message):
        clean(**options)
    assert files_in("out") == before


def test_a_changed_key_refuses_and_no_key_is_stored(corpus, clean, files_in, monkeypatch):
    clean(settings={"operator": "hash", "key": "first secret"})
    assert not any(b"first secret" in content for content in files_in("out").values())
    monkeypatch.setenv("INKVEIL_KEY", "first secret\n")
    assert clean(settings={"operator": "hash"}).skipped == 2
    with pytest.raises(InputError, match="cannot resume: key has changed"):
        clean(settings={"operator": "hash", "key": "second secret"})


def test_an_edited_input_refuses_but_a_copied_one_resumes(put, clean, documents):
    path = put("in/a.jsonl", documents(30, 9000))
    clean()
    shutil.copytree("in", "copy", copy_function=shutil.copyfile)
    assert clean("copy").skipped == 1
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"user15@", b"USER15@"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(InputError, match=r"in/a\.jsonl has changed"):
        clean()


def test_an_edit_to_an_unfinished_input_refuses_too(corpus, clean):
    with pytest.raises(StopError):
        clean(progress=lambda _total: nullcontext(stop))
    Path("in/a.jsonl").write_bytes(Path("in/a.jsonl").read_bytes().replace(b"user", b"USER"))
    with pytest.raises(InputError, match=r"in/a\.jsonl has changed"):
        clean()


def test_a_failed_shard_may_be_repaired_or_removed(corpus, put, clean):
    whole = Path("in/b.jsonl.gz").read_bytes()
    put("in/b.jsonl.gz", whole[:-9])
    broken = put("in/c.jsonl", "{")
    assert [len(clean().failed) for _ in range(2)] == [2, 2]
    put("in/b.jsonl.gz", whole)
    broken.unlink()
    summary = clean()
    assert (summary.skipped, summary.written, summary.failed) == (1, 1, [])


def test_settings_may_change_if_every_shard_failed(corpus, clean):
    assert len(clean(text_field="body").failed) == 2
    assert clean().written == 2


def test_a_missing_output_is_written_again(corpus, clean, files_in):
    clean()
    before = files_in("out")
    Path("out/a.jsonl").unlink()
    assert clean().written == 1
    assert files_in("out") == before


def test_restart_removes_only_what_the_run_wrote(corpus, put, clean, files_in):
    clean()
    put("out/notes.txt", "mine")
    clean("in/a.jsonl", settings={"operator": "redact"}, restart=True)
    clean("in/a.jsonl", "fresh", {"operator": "redact"})
    assert files_in("out") == files_in("fresh") | {"notes.txt": b"mine"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("run.state", "{", "damaged"),
        ("shards/a.jsonl.state", '{"a": 1}', "damaged"),
        ("run.state", '{"format": 2}', "format 2"),
    ],
)
def test_unusable_state(corpus, put, clean, name, content, message):
    clean()
    put(f"out/.inkveil/{name}", content)
    with pytest.raises(InputError, match=message):
        clean()
    assert clean(restart=True).written == 2


def test_state_of_format_1_is_still_resumed(here, clean, word_filter, monkeypatch):
    shutil.copytree(Path(__file__).parent / "fixtures" / "run-v1", "v1")
    stored = json.loads(Path("v1/out/.inkveil/run.state").read_text())["settings"]
    # Another release or model rightly refuses to resume, so the fixture's own stand in for today's.
    own = {name: stored[name] for name in ("inkveil's version", "model", "policy")}
    fingerprint = Work.fingerprint
    monkeypatch.setattr(Work, "fingerprint", lambda work: fingerprint(work) | own)
    summary = clean("v1/in", "v1/out", {"filters": word_filter("tag")}, attributes="v1/tags")
    assert (summary.skipped, summary.counts.kept, summary.counts.masked) == (1, 1, {"EMAIL": 1})
