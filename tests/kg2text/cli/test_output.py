from pathlib import Path

import pytest

from kg2text import UserError
from kg2text.io.output import check_output, write_records


def test_parents_are_made_and_only_control_characters_are_escaped(tmp_path):
    out = tmp_path / "new" / "out.jsonl"
    write_records([{"text": "疼痛\x1b\x9b\u2028"}], out)
    assert out.read_bytes() == '{"text": "疼痛\\u001b\\u009b\\u2028"}\n'.encode()


def test_a_failure_leaves_the_old_file(tmp_path):
    def records():
        yield {"id": "1"}
        raise UserError("bad")

    out = tmp_path / "out.jsonl"
    out.write_text("old")
    with pytest.raises(UserError):
        write_records(records(), out)
    assert (out.read_text(), list(tmp_path.iterdir())) == ("old", [out])


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("file")
    write_records([{}], tmp_path / "link")
    assert (tmp_path / "file").read_text() == "{}\n"


@pytest.mark.parametrize(("name", "printed"), [("/dev/stdout", "{}\n"), ("-", "{}\n"), ("/dev/null", "")])
def test_streams(capsys, name, printed):
    check_output(Path(name), [])
    write_records([{}], Path(name))
    assert capsys.readouterr().out == printed


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("in.jsonl", "would overwrite the input"),
        ("link", "would overwrite the input"),
        ("corpus/new/out.jsonl", "inside the input folder"),
        ("corpus", "is a folder"),
        ("in.jsonl/out.jsonl", "not a folder that can be written to"),
    ],
)
def test_refused_outputs(tmp_path, out, message):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "in.jsonl").touch()
    (tmp_path / "link").symlink_to("in.jsonl")
    with pytest.raises(UserError, match=message):
        check_output(tmp_path / out, [tmp_path / "in.jsonl", tmp_path / "corpus"])
