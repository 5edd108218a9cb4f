from kg2text.text.printing import one_line, printable


def test_what_a_terminal_would_obey_is_spelt_out():
    assert printable("a\x1b[2J\u202eb\ud800\n疼痛 é") == "a\\x1b[2J\\u202eb\\ud800\n疼痛 é"


def test_one_line_joins_lines_and_escapes_what_xml_forbids():
    assert one_line(" a\n\tb\x00\uffff ") == "a b\\x00\\uffff"
