"""Pictures of an example's graph, and of a run's attention over it."""

from pathlib import Path

from graphs import LeviTransform
from kg2text.data.example import Example
from kg2text.errors import UserError, import_extra
from kg2text.generation.generator import Generator
from kg2text.visual.drawing.attention import attention_diagram
from kg2text.visual.drawing.diagram import example_diagram, graph_diagram

__all__ = ["draw"]

MAX_TRIPLES = 30
MAX_NAMES = 60


def draw(
    example: Example, out: str | Path, generator: Generator | None = None, block: int | None = None
) -> None:
    """Writes a PNG or SVG of the example's graph beside its Levi graph.

    Args:
        generator: If given, the second graph is the one that this run reads, with its attention.
        block: The encoder block whose attention is shown, from 1; by default the last.
    """
    out = Path(out)
    if out.suffix.lower() not in (".png", ".svg"):
        raise UserError(f"{out}: a picture's name must end in .png or .svg")
    graph = example.graph
    triples, names = len(graph.triples), len(graph.entities) + len(set(example.keywords))
    if triples > MAX_TRIPLES or names > MAX_NAMES:
        raise UserError(
            f"too large to draw legibly: {triples} triples (the limit is {MAX_TRIPLES}) "
            f"and {names} entities and keywords (the limit is {MAX_NAMES})"
        )
    import_extra("matplotlib", "plot")
    from kg2text.visual.drawing.picture import write_picture

    if generator is None:
        second = graph_diagram(LeviTransform()(graph.to_data()), "Levi graph")
        second.captions.append("Every node of the Levi graph also has a self-loop, which is not drawn.")
    else:
        second = attention_diagram(generator, example, block)
    write_picture([example_diagram(graph, example.keywords), second], out)
