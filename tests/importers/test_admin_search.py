import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.importers.maps import CAFE, node


@pytest.fixture
def search(admin_client, load):
    load(
        node(1, CAFE | {"name": "タリーズコーヒー", "name:en": "Tully's Coffee"}),
        node(2, CAFE | {"name": "Coffee Corner"}, 100),
    )

    def ids(typed):
        page = admin_client.get("/admin/recommender/place/", {"q": typed})
        return [place.source_id for place in page.context["cl"].result_list]

    return ids


@pytest.mark.parametrize(
    ("typed", "found"),
    [("Tully", ["node/1"]), ("coffee", ["node/2"]), ("*coffee", ["node/2", "node/1"]), ("*", [])],
)
def test_other_names_are_searched_when_no_name_begins_so_or_when_asked(search, typed, found):
    assert search(typed) == found


@pytest.mark.parametrize(("typed", "scans"), [("Coffee Co", 0), ("node/1", 0), ("Tully", 1)])
def test_only_a_search_of_other_names_reads_the_whole_table_and_only_once(search, typed, scans):
    with CaptureQueriesContext(connection) as queries:
        search(typed)

    assert sum(" LIKE " in query["sql"] for query in queries) == scans
