"""gensim's files and neighbours for some vectors.

pip cannot build gensim 4.4 for Python 3.14, so it runs in an interpreter of its own, which `GENSIM_PYTHON` names.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

from tests.conftest import require


def ask_gensim(folder, words, vectors, files, headwords, **options):
    """Save the vectors as `files`, each with its options, and run `most_similar` with these `options`.

    Returns each headword's `neighbours`, and the seconds taken to `load` the first file and to `search`.
    """
    python = os.environ.get("GENSIM_PYTHON")
    require(python, "GENSIM_PYTHON does not name a Python that has gensim")
    np.save(Path(folder, "vectors.npy"), vectors)
    request = json.dumps({"words": words, "files": files, "headwords": headwords, "options": options})
    command = [python, "-I", Path(__file__).with_name("answering.py")]
    done = subprocess.run(command, input=request, cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)
