"""Collect the passages of one text, have them edited in batches, and splice the changes in."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from inkveil.formats.editor import Editor
from inkveil.formats.markup.passage import Passage
from inkveil.formats.segments import Change, Place, Segment, applied

_BATCH_CHARACTERS = 200_000
_BATCH_SEGMENTS = 4_000


class Document:
    """`place` is where the text stands, if it is only a part of a file."""

    def __init__(self, text: str, editor: Editor, place: Place = (), *, codec: str = "utf-8") -> None:
        self.codec = codec
        self.source = Passage.of(text)
        self.editor = editor
        self.record: Hashable = None  # the row or object whose fields are being added
        self.column: Hashable = None
        self._place = place
        self._waiting: list[tuple[Passage, Segment]] = []
        self._characters = 0
        self._changes: defaultdict[int, dict[Passage, list[Change]]] = defaultdict(dict)

    def place(self, within: Place) -> Place:
        """Places count markup and never lines, which a stand-in may shift. The output is checked place by place."""
        return (*self._place, *within)

    def origin(self, passage: Passage) -> int | Sequence[int] | None:
        return None if self._place else passage.origin()

    def add(
        self,
        passage: Passage,
        within: Place = (),
        cue: str = "",
        *,
        label: str | None = None,
        joined: bool = False,
        structural: bool = False,
    ) -> None:
        options, text = self.editor.options, passage.text
        if text.strip() and not options.keeps(cue):
            label, origin = options.label_of(cue) or label, self.origin(passage)
            segment = Segment(text, self.place(within), cue, label, joined, origin, structural, self.record)
            segment.loose_column = self.column
            self._waiting.append((passage, segment))
            self._characters += passage.length

    def replace(self, passage: Passage, text: str) -> None:
        if text != passage.text:
            self._record(passage, [Change(0, passage.length, text)])

    def pause(self, reading: Passage) -> None:
        """Offer to end a batch. Only the outermost reader can, as inner passages are written in one go."""
        if reading is self.source and (self._characters > _BATCH_CHARACTERS or len(self._waiting) > _BATCH_SEGMENTS):
            self._edit()

    def finish(self) -> list[Change]:
        """The changes to the source."""
        self._edit()
        return sorted(self._changes[0].get(self.source, ()), key=_extent)

    def result(self) -> str:
        return applied(self.source.text, self.finish())

    def _edit(self) -> None:
        waiting, self._waiting, self._characters = self._waiting, [], 0
        answers = self.editor.edit([segment for _, segment in waiting]) if waiting else ()
        for (passage, _), changes in zip(waiting, answers, strict=True):
            if changes:
                self._record(passage, list(changes))
        for depth in range(max(self._changes, default=0), 0, -1):
            for passage, own in self._changes.pop(depth, {}).items():
                assert passage.parent is not None
                self._record(passage.parent, passage.lowered(sorted(own, key=_extent)))

    def _record(self, passage: Passage, changes: list[Change]) -> None:
        self._changes[passage.depth].setdefault(passage, []).extend(changes)


def _extent(change: Change) -> tuple[int, int]:
    return change.start, change.end
