"""An audit on a terminal."""

from inkveil.corpus.audit import tables
from inkveil.evaluate.render.tables import Content
from inkveil.evaluate.render.terminal import open_console, say, show

_MOST_WORDS = 8


def print_audit(content: Content) -> None:
    console = open_console()
    say(console, tables.heading(content), "bold")
    curves = [tables.curve(content, each) for each in content["filters"] if each["kind"] != "word_list"]
    overview = [tables.summary(content), tables.budget(content), tables.matching(content)]
    for table in (*overview, *tables.breakdowns(content), *curves):
        if table.rows:
            show(console, table)
    for each in content["filters"]:
        if words := each["false_alarms"]["words"][:_MOST_WORDS]:
            console.print()
            say(console, tables.alarms_title(content, each), "bold")
        for word in words:
            say(console, f"{word['word']}: {tables.word_count(word)}")
            for example in word["examples"][:1]:
                say(console, f"  {example['before']}«{example['word']}»{example['after']}", "dim")
    console.print()
    for note in tables.notes(content):
        say(console, note)
