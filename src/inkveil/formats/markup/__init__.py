"""HTML, XML and Markdown. Changes are spliced into the source, so every other byte stays."""
