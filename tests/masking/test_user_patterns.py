"""The user's own regular expressions."""

import pickle

import pytest

from flisak_anon import Anonymiser, Mapping
from flisak_anon.errors import BadInputError
from flisak_anon.masking import user_patterns
from flisak_anon.masking.options import Options
from tests.masking.known_names import knowing

EMPLOYEE = {"employee id": r"EMP-\d{5}"}


@pytest.mark.parametrize("mode", ["default", "reference"])
def test_a_users_kind_is_numbered_stored_and_restored(mode, tmp_path):
    anonymiser, mapping = knowing(patterns=EMPLOYEE, mode=mode), Mapping()
    result = anonymiser.mask("EMP-00417, EMP\u2011\u200b00900 i EMP-00417", mapping=mapping)
    assert result.text == "<EMPLOYEE_ID_1>, <EMPLOYEE_ID_2> i <EMPLOYEE_ID_1>"
    assert {(span.kind, span.reason) for span in result.spans} == {("EMPLOYEE_ID", "list")}
    mapping.save(tmp_path / "mapping.json")
    loaded = Mapping.load(tmp_path / "mapping.json")
    assert loaded.restore("To <EMPLOYEE_ID_1>") == "To EMP-00417"
    assert anonymiser.mask("EMP-00417", mapping=loaded).text == "<EMPLOYEE_ID_1>"


@pytest.mark.parametrize(
    ("patterns", "text", "masked"),
    [
        ({"BADGE": r"(?i)karta (?P<value>\d+)"}, "Karta 77", "Karta <BADGE_1>"),
        ({"CASE": [r"A\d", r"B\d"]}, "A1 B2", "<CASE_1> <CASE_2>"),
        ([("CLIENT", r"\b6\d{8}\b")], "601234567", "<CLIENT_1>"),
        ({"ROOM": r"\d*"}, "<PERSON_1> w 12", "<PERSON_1> w <ROOM_1>"),
        ({"CODE": r"^A B C$"}, "x\nA B C\ny", "x\n<CODE_1>\ny"),
    ],
)
def test_what_a_pattern_hides(patterns, text, masked):
    assert knowing(patterns=patterns).mask(text).text == masked


def test_never_hide_spares_one_match():
    anonymiser = knowing(patterns=EMPLOYEE, never_hide=["emp-00000"])
    assert anonymiser.mask("EMP-00000 EMP-00417").text == "EMP-00000 <EMPLOYEE_ID_1>"


def test_patterns_alone_need_no_model_and_travel_to_a_worker():
    options = pickle.loads(pickle.dumps(Options(kinds=[], patterns=EMPLOYEE)))
    assert Anonymiser(None, options).mask("EMP-00417").text == "<EMPLOYEE_ID_1>"
    assert "EMP-" not in repr(options)


def test_a_pattern_that_runs_out_of_time_masks_nothing(monkeypatch):
    monkeypatch.setattr(user_patterns, "SECONDS_FOR_ANY_DOCUMENT", 0.02)
    mapping = Mapping()
    with pytest.raises(BadInputError, match="SLOW ran out of time"):
        knowing(patterns={"SLOW": "(a|aa)+$"}).mask(f"a@example.com {'a' * 80}!", mapping=mapping)
    assert mapping.placeholders == []


@pytest.mark.parametrize(
    ("patterns", "cause"),
    [
        ({"ID": "Kowalski("}, "not valid"),
        ({"ID": ""}, "empty"),
        ({"<ID>": "x"}, "cannot stand in a placeholder"),
        ({"ID": 7}, "not strings by kind"),
        ("ID=x", "not strings by kind"),
        ({"ID": "((a{1000}){1000}){1000}"}, "too many times"),
    ],
)
def test_a_bad_pattern_is_refused_without_being_quoted(patterns, cause):
    with pytest.raises(BadInputError, match=cause) as refusal:
        Options(patterns=patterns)
    assert "Kowalski" not in str(refusal.value)


def test_the_command_lines_form():
    assert user_patterns.parse_patterns(["ID=a=b"]) == [("ID", "a=b")]
    with pytest.raises(BadInputError, match="no kind"):
        user_patterns.parse_patterns([r"EMP-\d+"])
