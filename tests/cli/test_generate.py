import json
import os
import subprocess
import sys

import pytest


def test_writes_rows_with_offsets(cli, tmp_path):
    out = tmp_path / "new" / "mail.jsonl"
    outcome = cli("generate", "--split", "train", "--count", 30, "--seed", 0, "--out", out)
    rows = [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]
    assert (outcome.status, outcome.out, len(rows)) == (0, "", 30)
    assert {tuple(span) for row in rows for span in row["spans"]} == {
        ("start", "end", "label", "form")
    }


def test_another_process_gives_the_same_bytes(cli):
    command = ["generate", "--count", "150", "--seed", "3"]
    other = subprocess.run(
        [sys.executable, "-m", "flisak_anon", *command],
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C"},
    )
    assert other.stdout == cli(*command).out.encode()


def test_draws_from_the_pesel_lists(cli, data_folder):
    command = ("generate", "--count", 10, "--profile", "0.1.0")
    with_lists = cli(*command, "--pesel", data_folder / "pesel")
    assert with_lists.status == 0
    assert with_lists.out != cli(*command).out


def test_missing_lists_are_named(cli, tmp_path):
    outcome = cli("generate", "--pesel", tmp_path)
    assert outcome.status == 2
    assert "surnames_female.csv" in outcome.err
    assert "dane.gov.pl" in outcome.err


def test_a_failed_run_leaves_the_old_file(cli, tmp_path):
    for role in ("first_names", "surnames"):
        for sex in ("male", "female"):
            (tmp_path / f"{role}_{sex}.csv").write_text("")
    out = tmp_path / "out" / "mail.jsonl"
    out.parent.mkdir()
    out.write_text("old")
    assert cli("generate", "--pesel", tmp_path, "--out", out).status == 2
    assert [path.read_text() for path in out.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("option", [("--count", 0), ("--split", "dev"), ("--profile", "v2")])
def test_refuses_a_bad_option(cli, option):
    outcome = cli("generate", *option)
    assert (outcome.status, outcome.out) == (2, "")


def test_the_office_profile_writes_the_chosen_languages(cli):
    result = cli("generate", "--profile", "office", "--languages", "DE, uk", "--count", "30")
    assert {json.loads(row)["language"] for row in result.out.splitlines()} == {"de", "uk"}


def test_languages_need_the_office_profile(cli):
    result = cli("generate", "--languages", "de")
    assert result.status == 2
    assert "--profile office" in result.err
