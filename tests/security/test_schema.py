"""Requests made from our own schema, valid and not, against the application in this process."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.accounts.past import with_a_past
from tests.town import HERE, add_street

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 6))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(db, clock, settings):
    settings.ONTOUR_RATE_LIMITS = False
    # As Django's test client does, or each request would close the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_call_fails_or_breaks_the_schema(schema, subtests):
    add_street()
    traveller, token = with_a_past()
    case, item = traveller.cases.get(), traveller.signals.get().item_id
    rows = {name: getattr(traveller, name).get().pk for name in ("cases", "trips", "notes", "reports")}
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 40

    for operation in operations:
        # Made-up ids and positions would seldom get past a 404.
        real = {"id": rows.get(operation.path.split("/")[3]), "place": case.chosen_id, "item": item}
        real |= {"lat": HERE.lat, "lon": HERE.lon, "kind": "eat", "cycle": 2, "extension": "gpx"}
        with subtests.test(operation.label):
            fuzz(operation, token, real)


def fuzz(operation, token, real):
    headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "identity"}

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode), st.booleans())
    def run(case, made_up):
        for part in () if made_up else (case.path_parameters, case.query, case.body):
            if isinstance(part, dict):
                part.update({name: real[name] for name in part.keys() & real.keys()})
        with transaction.atomic():
            case.call_and_validate(headers=headers, checks=CHECKS)
            transaction.set_rollback(True)

    run()
