"""scikit-learn's English stop words, which are those of the Glasgow Information Retrieval Group."""

from importlib.metadata import distribution
from runpy import run_path

# Only their own file is run: importing all of scikit-learn takes longer than a small study's training.
_FILE = distribution("scikit-learn").locate_file("sklearn/feature_extraction/_stop_words.py")

ENGLISH: frozenset[str] = run_path(str(_FILE))["ENGLISH_STOP_WORDS"]
STEMMERS = ("lovins", "english", "porter")
"""Those that the list goes with."""
