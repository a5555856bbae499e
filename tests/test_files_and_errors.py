"""Atomic writes, strict file formats, and how the command line starts and reports an error."""

import stat
import subprocess
import sys

import pytest

from flisak_anon.atomic import atomic_file, atomic_folder, write_atomically
from flisak_anon.errors import BadInputError
from flisak_anon.stored import Strict


class Note(Strict):
    pages: int


def fail_inside(writing, write):
    with writing as target:
        write(target)
        raise KeyboardInterrupt


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_atomically(tmp_path / "file", "old", private=True)
    with pytest.raises(KeyboardInterrupt):
        fail_inside(atomic_file(tmp_path / "file"), lambda stream: stream.write(b"half"))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "old")]
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == 0o600


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    write_atomically(tmp_path / "folder/old", "")
    with pytest.raises(KeyboardInterrupt):
        fail_inside(atomic_folder(tmp_path / "folder"), lambda folder: (folder / "half").touch())
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["folder", "old"]
    with atomic_folder(tmp_path / "folder") as folder:
        (folder / "new").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["folder", "new"]


def test_a_stored_file_may_have_a_bom_and_crlf(tmp_path):
    (tmp_path / "note").write_bytes(b'\xef\xbb\xbf{\r\n"pages": 2}\r\n')
    assert Note.read(tmp_path / "note") == Note(pages=2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"pages": 2, "page": 1}', "page: unknown key"),
        (b'{"pages": "Kowalski"}', "pages: Input should be a valid integer"),
        (b"\xff\xfe{}", "not UTF-8"),
        (b" " * 101, "is larger than"),
    ],
)
def test_a_refusal_names_the_cause_and_not_the_value(tmp_path, content, cause):
    (tmp_path / "note").write_bytes(content)
    with pytest.raises(BadInputError, match=cause) as refusal:
        Note.read(tmp_path / "note", largest_bytes=100)
    assert "Kowalski" not in str(refusal.value)


def test_an_error_cannot_drive_the_terminal(cli):
    outcome = cli("train", "\x1b[2Jnone")
    assert (outcome.status, outcome.out) == (2, "")
    assert "There is no recipe \\x1b[2Jnone" in outcome.err


def test_the_command_line_starts_without_heavy_imports():
    program = "import sys, flisak_anon.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "pydantic", "torch", "huggingface_hub"} & set(loaded)
