"""The roles of nodes and edges. The numbers are fixed, because trained weights are indexed by them."""

from enum import IntEnum


class NodeType(IntEnum):
    """The role of a node in a transformed graph, as stored in `node_type`."""

    ENTITY = 0
    RELATION = 1
    REVERSE_RELATION = 2
    GLOBAL = 3


class EdgeType(IntEnum):
    """The structural role of an edge, as stored in `edge_type`. It does not tell the triple's relation."""

    SUBJECT_TO_RELATION = 0
    RELATION_TO_OBJECT = 1
    OBJECT_TO_REVERSE = 2
    REVERSE_TO_SUBJECT = 3
    SELF_LOOP = 4
    TO_GLOBAL = 5
    FROM_GLOBAL = 6
    # A triple that is still an edge, and its opposite.
    SUBJECT_TO_OBJECT = 7
    OBJECT_TO_SUBJECT = 8
    # Between the tokens of one label.
    TO_LATER_TOKEN = 9
    TO_EARLIER_TOKEN = 10
