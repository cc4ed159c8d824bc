import pytest


@pytest.fixture
def files(settings, tmp_path):
    """Keep uploads in the test's own folder, and give a function that lists them."""
    settings.FILES_DIR = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]
