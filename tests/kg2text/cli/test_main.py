import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "kg2text"]


def test_help_imports_nothing_slow():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "typer" in imported
    assert not imported & {"torch", "numpy", "pydantic", "sacrebleu"}


def test_a_mistake_is_one_harmless_line(cli):
    assert cli("convert", "[/red]\x1b[2J.jsonl") == (
        2,
        "",
        "error: [/red]\\x1b[2J.jsonl: no such file or folder\n",
    )


def test_a_system_error_names_the_file(cli, tmp_path):
    (tmp_path / "a.jsonl").symlink_to("gone")
    assert cli("convert", tmp_path) == (2, "", f"error: {tmp_path / 'a.jsonl'}: No such file or directory\n")


def test_a_closed_pipe_is_quiet():
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*COMMAND, "convert", "/dev/stdin"], stdin=pipe, stdout=pipe, stderr=pipe
    ) as process:
        process.stdout.close()
        process.stdin.write(b'{"keywords": ["a"]}')
        process.stdin.close()
        assert process.stderr.read() == b""


def test_results_are_utf8_in_any_locale():
    line = '{"id": "1", "keywords": ["疼痛"]}\n'.encode()
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert subprocess.check_output([*COMMAND, "convert", "/dev/stdin"], input=line, env=env) == line
