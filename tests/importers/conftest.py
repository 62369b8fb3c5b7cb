import json
from io import StringIO
from itertools import count

import pytest
from django.core.management import call_command

from tests.importers.maps import document


@pytest.fixture
def osm_file(tmp_path):
    numbers = count()

    def write(*objects):
        path = tmp_path / f"map{next(numbers)}.osm"
        path.write_text(document(*objects), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run_import(db):
    def run(*arguments):
        output = StringIO()
        call_command("import_places", *map(str, arguments), "--json", stdout=output)
        return json.loads(output.getvalue())

    return run


@pytest.fixture
def load(osm_file, run_import):
    """Import objects, with options such as source="city"."""

    def run(*objects, **options):
        return run_import(osm_file(*objects), *(f"--{name}={value}" for name, value in options.items()))

    return run


@pytest.fixture
def load_list(tmp_path, run_import):
    """Import a table's lines, with the command's options."""

    def run(*lines, name="list.csv", options=""):
        (path := tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return run_import(path, *options.split())

    return run
