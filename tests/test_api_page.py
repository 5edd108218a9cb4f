import re

import pytest

from docs import make_api


@pytest.fixture(scope="module")
def page():
    return make_api.page()


def test_the_page_is_up_to_date(page):
    assert make_api.PAGE.read_text(encoding="utf-8") == page, "docs/api.md is stale: run `make api`"


def test_a_function_named_like_its_module_gets_its_signature_and_arguments(page):
    entry = re.search(r"### `graphs.ops.scatter`\n(.*?)\n### ", page, re.DOTALL)[1]
    assert "    dim: int = 0,\n" in entry
    assert "\n- `dim_size`: The number of groups.\n" in entry
