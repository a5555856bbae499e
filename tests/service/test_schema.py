"""Requests that schemathesis makes from the OpenAPI schema, valid and not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
QUICK = settings(max_examples=25, suppress_health_check=list(HealthCheck))


@pytest.fixture(scope="module")
def schema(address):
    return schemathesis.openapi.from_url(f"{address}/openapi.json")


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
@pytest.mark.parametrize("route", ["/v1/mask", "/v1/restore", "/v1/documents"])
def test_no_request_gets_a_500_or_an_answer_that_the_schema_lacks(schema, route, mode):
    @QUICK
    @given(schema[route]["POST"].as_strategy(generation_mode=mode))
    def check(case):
        case.call_and_validate(checks=CHECKS)

    check()


def test_full_answers_fit_the_schema(schema, client):
    text = "Anna Nowak, Grzmot, tel. 601 234 567"
    form = {"data": {"include": "spans,mapping,labels"}, "files": {"file": ("a.txt", text)}}
    for route, request in [("/v1/mask", {"json": {"text": text}}), ("/v1/documents", form)]:
        answer = client.post(route, **request).raise_for_status()
        answer.request.read()
        schema[route]["POST"].validate_response(answer)


@given(st.text("Aa .-'1<\n", max_size=5), st.sampled_from(["Anna Nowak", "Nowak"]))
def test_a_mapping_that_was_edited_gets_no_500(client, name, replaced):
    # A made-up mapping is seldom consistent enough to get past validation, so a real one is spoilt.
    text = "Pani Anna Nowak, potem Nowak"
    mapping = client.post("/v1/mask", json={"text": text}).json()["mapping"]
    for row in mapping["names"] + mapping["bare_names"]:
        row[1] = name if row[1] == replaced else row[1]
    requests = {"mask": {"text": text, "grammar": True}}
    requests["restore"] = {"text": "od <PERSON_1:gen>, <PERSON_1:voc:first>", "inflect": True}
    for route, request in requests.items():
        answer = client.post(f"/v1/{route}", json=request | {"mapping": mapping})
        assert answer.status_code in (200, 422)
