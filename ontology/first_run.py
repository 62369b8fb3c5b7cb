"""The ontology that an installation starts with. After that it belongs to its experts."""

from typing import Any

from django.db import connection

from ontology import revisions, store
from ontology.models import Revision
from ontology.records import Origin
from ontology.starter import load


def install(**_signal: Any) -> None:
    """Fill a new database; one that has ever been edited, even to nothing, is left alone."""
    # After migrating backwards, or only another app, there is nothing to fill.
    if Revision._meta.db_table not in connection.introspection.table_names():
        return
    with revisions.editing() as revision:
        if revision.number == 0:
            store.merge(load(), origin=Origin.MODEL)
