import pytest

from inkveil.corpus.filters import load_filters


@pytest.fixture
def load(tmp_path):
    def load_tables(tables, **options):
        (path := tmp_path / "filters.toml").write_text(f"version = 1\n{tables}", encoding="utf-8")
        return load_filters(path, **options)

    return load_tables
