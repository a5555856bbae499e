import ast

import pytest

from flisak_anon.bundle.recipe.evaluation import EvaluationSettings
from flisak_anon.evaluation.evaluate import evaluate
from flisak_anon.model_card.templates import render_snippet
from tests.evaluation.guessing import guessing_models
from tests.evaluation.marked import corpus
from tests.model_card.examples import recipe_of


def run(name, folder):
    scope = {}
    exec(render_snippet(recipe_of(name), str(folder)), scope)
    return scope


@pytest.mark.parametrize(("name", "runtime"), [("flisak-anon", "torch"), ("open-fast", "onnx")])
def test_a_snippet_prints_what_the_evaluation_says(name, runtime, tmp_path_factory, capsys):
    folder = getattr(guessing_models(tmp_path_factory), runtime)
    expected = evaluate(folder, [corpus(["[Jan]"])], EvaluationSettings()).masked_example
    mask = run(name, folder)["mask"]
    assert "<PERSON_3>" in expected
    assert capsys.readouterr().out == expected + "\n"
    assert mask("") == ""


@pytest.mark.parametrize("length", [1, 191, 192, 193, 224, 225, 1000])
def test_the_onnx_windows_give_each_token_its_own_row(length, tmp_path_factory):
    import numpy as np

    class Echo:
        def run(self, _, inputs):
            return [np.eye(1100)[inputs["input_ids"]]]

    scope = run("open-fast", guessing_models(tmp_path_factory).onnx)
    scope["session"] = Echo()
    ids = list(range(10, 10 + length))
    assert [row.argmax() for row in scope["probabilities"](ids)] == ids


def test_placeholders_are_kept_whole_and_never_reused(tmp_path_factory):
    scope = run("open-fast", guessing_models(tmp_path_factory).onnx)
    spans = [(11, 14, 0.9), (15, 18, 0.9), (19, 22, 0.4), (23, 29, 0.9)]
    scope["entities"] = lambda _: [(start, end, "PER", score) for start, end, score in spans]
    masked = scope["mask"]("<PERSON_1> Jan JAN Ewa Ola<EMAIL_1>.")
    assert masked == "<PERSON_1> <PERSON_2> <PERSON_2> Ewa <PERSON_3>."


def test_the_assert_stops_a_tokenizer_that_drops_windows():
    class Dropping:
        def tokenizer(self, *_, **__):
            return {"input_ids": [[1], [2]]}

    source = render_snippet(recipe_of("flisak-anon"), "any")
    with pytest.raises(AssertionError, match="tokenizers drops text"):
        exec(
            source.replace("from transformers import pipeline", ""),
            {"pipeline": lambda *_, **__: Dropping()},
        )


@pytest.mark.parametrize("name", ["open", "open-fast"])
@pytest.mark.parametrize("model", ['a", exit() #', "a\nexit()", "C:\\żółw\\{{ 1 }}", "a\udc80"])
def test_any_path_stays_a_string(name, model):
    statements = ast.parse(render_snippet(recipe_of(name), model)).body
    assignment = next(statement for statement in statements if isinstance(statement, ast.Assign))
    assert ast.literal_eval(assignment.value) == (model, None)
