import sys
from pathlib import Path

import pytest

from flisak_anon.bundle.compat import read_compatibility
from flisak_anon.model_card.templates import render_snippet
from flisak_anon.verify.compat.environments import read_environments
from flisak_anon.verify.compat.matrix import judge_trial, run_trial
from flisak_anon.verify.compat.sample import write_sample
from tests.assembled import BIN, SAFE, plain_recipe


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("compat")
    model, snippet = scratch / "model", scratch / "snippet.py"
    write_sample(model)
    snippet.write_text(render_snippet(plain_recipe(), str(model)), "utf-8")
    return run_trial(Path(sys.executable), model, scratch)


def test_the_sample_works_here(found):
    assert (found["raised"], "<PERSON_1>" in found["printed"]) == (None, True)
    assert found["logits"][BIN] == pytest.approx(found["logits"][SAFE], abs=1e-4)
    assert judge_trial(read_environments()[0], found, found).as_expected


def test_other_output_a_crash_or_other_logits_are_not_as_expected(found):
    shifted = {SAFE: found["logits"][SAFE], BIN: [value + 1 for value in found["logits"][BIN]]}
    for change in ({"printed": "Jan"}, {"raised": "ImportError"}, {"logits": shifted}):
        assert not judge_trial(read_environments()[0], found | change, found).as_expected


def test_a_broken_tokenizers_must_be_stopped_by_the_assert(found):
    broken = next(row for row in read_environments() if "tokenizers==0.23.2" in row.install)
    stopped = found | {"raised": "AssertionError", "said": "This version of tokenizers drops text"}
    assert judge_trial(broken, stopped, found).as_expected
    assert not judge_trial(broken, found, found).as_expected


def test_the_committed_result_is_of_the_table_and_as_expected():
    trials = read_compatibility().trials
    assert [each.name for each in trials] == [row.name for row in read_environments()]
    assert all(each.as_expected for each in trials)
