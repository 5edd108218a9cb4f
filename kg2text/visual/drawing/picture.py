"""Puts two diagrams and their legend on a page, and writes it."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from kg2text.errors import UserError
from kg2text.io.atomic import replacing
from kg2text.visual.drawing import panel
from kg2text.visual.drawing.diagram import Diagram, Node, NodeKind
from kg2text.visual.drawing.layout import Box
from kg2text.visual.drawing.lettering import covering_fonts, text_width, wrap

logger = logging.getLogger(__name__)

# Lengths are in points.
MARGIN = 18.0
PANEL_GAP = 44.0
TITLE_HEIGHT = 28.0
TITLE_SIZE = 12.0
CAPTION_SIZE = 9.0
# Panels that would be wider than this side by side go one above the other.
MAX_WIDTH = 1500.0
DPI = 144
_SETTINGS = {
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # Text is then as wide as it was measured.
    "svg.fonttype": "none",
    "svg.hashsalt": "kg2text",
}


def write_picture(diagrams: Sequence[Diagram], out: Path) -> None:
    kind = out.suffix.lower().lstrip(".")
    labels = [wrap(node.label) for diagram in diagrams for node in diagram.nodes]
    families, missing = covering_fonts([*labels, *(diagram.title for diagram in diagrams)])
    if missing and kind == "png":
        raise UserError(
            f"no installed font has the characters {missing[:10]!r}: install one that does (for Chinese, "
            "Noto Sans CJK, as in apt-get install fonts-noto-cjk), or write an .svg file"
        )
    if missing:
        logger.info("no installed font has the characters %r; the SVG's viewer must supply one", missing[:10])
    settings = _SETTINGS | {"font.family": [*families, "sans-serif"]}
    with style.context(["default", settings]), warnings.catch_warnings():
        if missing:
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = _compose(diagrams, families)
        target = out.resolve()  # A link stays a link.
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as scratch:
            figure.savefig(scratch, format=kind, dpi=DPI, metadata={"Date": None} if kind == "svg" else None)


def _compose(diagrams: Sequence[Diagram], families: list[str]) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    layouts = [panel.measure(diagram, families) for diagram in diagrams]
    beside = sum(layout.width for layout in layouts) <= MAX_WIDTH
    x = y = right = bottom = 0.0
    for diagram, layout in zip(diagrams, layouts, strict=True):
        axes.text(x, y, diagram.title, size=TITLE_SIZE, color=panel.INK, va="top")
        slack = (max(other.height for other in layouts) - layout.height) / 2 if beside else 0
        panel.paint(axes, diagram, layout, Affine2D().translate(x, y + TITLE_HEIGHT + slack) + axes.transData)
        right = max(right, x + max(layout.width, text_width(diagram.title, families, TITLE_SIZE)))
        bottom = max(bottom, y + TITLE_HEIGHT + layout.height)
        x, y = (right + PANEL_GAP, y) if beside else (x, bottom + PANEL_GAP)

    x, y = 0.0, bottom + 30
    kinds = {node.kind for diagram in diagrams for node in diagram.nodes} - {NodeKind.EDGE_LABEL}
    for kind in filter(kinds.__contains__, NodeKind):
        panel.paint_node(axes, Node("", kind), Box(20, 12, x + 10, y), axes.transData)
        axes.text(x + 26, y, kind.value, size=CAPTION_SIZE, color=panel.INK, va="center")
        x += 44 + text_width(kind.value, families, CAPTION_SIZE)
    right, y = max(right, x), y + 6
    for caption in (caption for diagram in diagrams for caption in diagram.captions):
        y += 14
        axes.text(0, y, caption, size=CAPTION_SIZE, color=panel.GREY, va="center")
        right = max(right, text_width(caption, families, CAPTION_SIZE))

    axes.set(xlim=(-MARGIN, right + MARGIN), ylim=(y + MARGIN, -MARGIN))
    figure.set_size_inches((right + 2 * MARGIN) / 72, (y + 2 * MARGIN) / 72)
    return figure
