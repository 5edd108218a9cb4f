def test_results_and_notes_go_to_separate_streams(cli, tmp_path):
    data = tmp_path / "in.jsonl"
    data.write_text('{"keywords": ["疼痛"], "text": "止痛。", "url": 1}', "gb18030")
    assert cli("convert", data, "--encoding", "gb18030") == (
        0,
        '{"id": "1", "keywords": ["疼痛"], "text": ["止痛。"]}\n',
        f"{data}: ignored keys: url\n",
    )


def test_out_is_written_but_never_over_the_input(cli, tmp_path):
    data, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    data.write_text('{"keywords": ["a"]}')
    assert cli("convert", data, "--out", data).code == 2
    assert cli("convert", data, "--out", out) == (0, "", "")
    assert data.read_text() == '{"keywords": ["a"]}'
    assert out.read_text() == '{"id": "1", "keywords": ["a"]}\n'
