"""The product's own settings, with a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["ONTOUR_DATA_DIR"] = tempfile.mkdtemp(prefix="ontour-tests-")
os.environ["ONTOUR_OVERPASS_URL"] = "off"
os.environ.pop("REDIS_URL", None)
atexit.register(shutil.rmtree, os.environ["ONTOUR_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: F403
from config.settings import DATA_DIR, DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in production: threads cannot write side by side to a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
