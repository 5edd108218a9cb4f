import sys

import pytest

from kg2text.cli import options


def test_the_options_reach_a_path_that_another_function_reads(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("keywords,text\n" + "".join(f"é{n},{n}\n" for n in range(9)) + "a,b,c\n", "cp1252")
    for command in (("stats", path), ("split", path, "--out", tmp_path / "parts")):
        assert "--encoding" in cli(*command).stderr
        assert "--skip-invalid" in cli(*command, "--encoding", "cp1252").stderr
        code, _, stderr = cli(*command, "--encoding", "cp1252", "--skip-invalid")
        assert code == 0
        assert "kept 9 of 10 records" in stderr


def test_a_misspelt_parameter_is_caught_at_once():
    with pytest.raises(TypeError, match="no parameter 'dta'"):
        options.reads_corpora("dta")(lambda data: None)


def test_rdf_without_its_extra_gives_the_install_command(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoxigraph", None)
    (tmp_path / "a.ttl").write_text("<a> <b> <c> .")
    assert 'pip install ".[rdf]"' in cli("convert", tmp_path / "a.ttl").stderr
