"""The names that the parts of a triple may have, as columns of a table or as keys of a JSON object."""

import re

SUBJECT = (
    *("subject", "subj", "head", "head entity", "source", "from", "entity1", "s", "h"),
    *("头实体", "实体1", "主语"),
)
RELATION = (
    *("predicate", "pred", "relation", "relationship", "relation type", "property", "rel", "p", "r"),
    *("关系", "谓语"),
)
OBJECT = (
    *("object", "obj", "tail", "tail entity", "target", "to", "entity2", "o", "t"),
    *("尾实体", "实体2", "宾语"),
)
TRIPLE_COLUMNS = (SUBJECT, RELATION, OBJECT)
TRIPLE_PARTS = ("subject", "relation", "object")


def column_key(name: str) -> str:
    """Folds a column's name, so that `Drug Name`, `DRUG_NAME` and `drugName` are the same."""
    return re.sub(r"[\s_-]+", "", name).casefold()
