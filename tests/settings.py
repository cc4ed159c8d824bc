"""The product's settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

os.environ["EVALSITE_DATA_DIR"] = tempfile.mkdtemp(prefix="evalsite-tests-")
atexit.register(shutil.rmtree, os.environ["EVALSITE_DATA_DIR"], ignore_errors=True)

# A shell that is set up for a real site must not point the tests at it.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
for name in list(os.environ):
    if name.startswith(("REDIS_URL", "EVALSITE_URL", "EVALSITE_DEMO", "EVALSITE_OIDC_")):
        del os.environ[name]

# Shared by every process that the tests start, so that the SVM is compiled once.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".numba_cache"))

from evalsite.settings import *  # noqa: E402, F403
from evalsite.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that a live server's threads lock as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
