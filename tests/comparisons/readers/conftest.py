import pytest

from evalsite.core.reading.options import ReadOptions
from tests.comparisons.readers.layouts import (
    read_output,
)
from tests.evalsite.core.reading.files import save


@pytest.fixture
def read(tmp_path):
    def read(content, kind=None, name="out.csv", **options):
        return read_output([save(tmp_path, name, content)], kind, ReadOptions(**options))

    return read
