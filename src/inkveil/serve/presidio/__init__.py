"""The REST API of Presidio's analyzer and anonymizer. docs/presidio.md lists where ours differs."""
