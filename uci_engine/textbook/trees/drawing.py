"""A tree's outline as SVG or as Graphviz dot."""

import json
from html import escape

from uci_engine.textbook.trees.outline import FOLD, LEAF, Item

INK, GREYED, ORANGE = "#1d2129", "#b4b9c0", "#d9772b"
FILLS = {"MAX": "#dbe9f9", "MIN": "#fbe3e0", "chance": "#e2f2e3", LEAF: "#ffffff"}
PLAYER_FILL, PRUNED_FILL = "#ece4f6", "#f4f5f6"
HALO = 'stroke="white" stroke-width="5" stroke-linejoin="round" paint-order="stroke"'
DOT_SHAPES = {"MAX": "triangle", "MIN": "invtriangle", "chance": "circle", FOLD: "plaintext"}

ROW_HEIGHT, MARGIN, GAP, LETTER_WIDTH, TOP_MARGIN = 104, 20, 12, 7.2, 62
HALF_HEIGHT, SMALLEST_HALF_WIDTH = 18, 14


def _colours(item: Item) -> tuple[str, str]:
    if item.is_pruned:
        return GREYED, PRUNED_FILL
    return ORANGE if item.is_best else INK, FILLS.get(item.kind, PLAYER_FILL)


def to_dot(root: Item, caption: list[str]) -> str:
    def quote(*parts: str) -> str:
        return json.dumps("\n".join(filter(None, parts)), ensure_ascii=False)

    names = {id(item): f"n{number}" for number, item in enumerate(root.walk())}
    lines = ["digraph search {", f"  label={quote(*caption)}; labelloc=t; ordering=out;"]
    for item in root.walk():
        stroke, fill = _colours(item)
        label = quote("" if item.kind in (*FILLS, FOLD) else item.kind, item.value)
        texts = f"label={label}, xlabel={quote(item.note)}"
        paint = f'style=filled, color="{stroke}", fillcolor="{fill}", fontcolor="{GREYED if item.is_pruned else INK}"'
        lines.append(f"  {names[id(item)]} [{texts}, shape={DOT_SHAPES.get(item.kind, 'box')}, {paint}];")
        for child in item.children:
            style = "dashed" if child.is_pruned else "bold" if child.is_best else "solid"
            paint = f'style={style}, color="{_colours(child)[0]}"'
            lines.append(f"  {names[id(item)]} -> {names[id(child)]} [label={quote(child.action)}, {paint}];")
    return "\n".join([*lines, "}", ""])


def _half_width(item: Item) -> float:
    text = len(item.value) * LETTER_WIDTH / 2
    return max(text * 1.4 + 12, 24) if item.kind in ("MAX", "MIN") else max(text + 6, SMALLEST_HALF_WIDTH)


def _width(item: Item) -> float:
    own = max(2 * _half_width(item), len(item.action) * LETTER_WIDTH, len(item.note) * LETTER_WIDTH * 0.85) + GAP
    return max(own, sum(map(_width, item.children)))


def _text(x: float, y: float, text: str, colour: str = INK, size: int = 12, extra: str = "") -> str:
    if not text:
        return ""
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" font-size="{size}" {extra}>{escape(text)}</text>'


def _shape(item: Item, x: float, y: float) -> str:
    stroke, fill = _colours(item)
    paint = f'fill="{fill}" stroke="{stroke}" stroke-width="{2.5 if item.is_best else 1}"'
    half = _half_width(item)
    if item.kind in ("MAX", "MIN"):
        tip = -HALF_HEIGHT if item.kind == "MAX" else HALF_HEIGHT
        corners = f"{x:.0f},{y + tip:.0f} {x - half:.0f},{y - tip:.0f} {x + half:.0f},{y - tip:.0f}"
        return f'<polygon points="{corners}" {paint}/>'
    if item.kind == "chance":
        return f'<ellipse cx="{x:.0f}" cy="{y:.0f}" rx="{max(half, HALF_HEIGHT):.0f}" ry="{HALF_HEIGHT}" {paint}/>'
    if item.kind == FOLD:
        return ""
    size = f'width="{2 * half:.0f}" height="{2 * HALF_HEIGHT}"'
    return f'<rect x="{x - half:.0f}" y="{y - HALF_HEIGHT:.0f}" {size} rx="3" {paint}/>'


def _draw(item: Item, left: float, y: float, edges: list[str], nodes: list[str]) -> float:
    """Draw a subtree from `left`, and return the x of its root."""
    child_left = left + (_width(item) - sum(map(_width, item.children))) / 2
    child_xs = []
    for child in item.children:
        child_xs.append(_draw(child, child_left, y + ROW_HEIGHT, edges, nodes))
        child_left += _width(child)
    x = (child_xs[0] + child_xs[-1]) / 2 if len(child_xs) > 1 else left + _width(item) / 2
    for child, child_x in zip(item.children, child_xs, strict=True):
        dashes = 'stroke-dasharray="4 3"' if child.is_pruned or child.kind == FOLD else ""
        ends = f'x1="{x:.0f}" y1="{y + HALF_HEIGHT:.0f}" x2="{child_x:.0f}" y2="{y + ROW_HEIGHT - HALF_HEIGHT:.0f}"'
        paint = f'stroke="{_colours(child)[0]}" stroke-width="{3 if child.is_best else 0.8}"'
        edges.append(f"<line {ends} {paint} {dashes}/>")
    ink = GREYED if item.is_pruned else INK
    baseline = {"MAX": 13, "MIN": -4, FOLD: -4}.get(item.kind, 4)
    note = item.note or ("" if item.kind in (*FILLS, FOLD) else item.kind)
    nodes += [
        _shape(item, x, y),
        _text(x, y + baseline, item.value, ink, extra='font-weight="bold"'),
        _text(x, y - HALF_HEIGHT - 7, item.action, ink, 11, HALO),
        _text(x, y + HALF_HEIGHT + 14, note, "#2563a8", 10, HALO),
    ]
    return x


def _height(item: Item) -> int:
    return 1 + max(map(_height, item.children), default=0)


def to_svg(root: Item, caption: list[str]) -> str:
    kinds = {item.kind for item in root.walk()}
    symbols = {"MAX": "△ MAX", "MIN": "▽ MIN", "chance": "○ chance"}
    legend = [text for kind, text in symbols.items() if kind in kinds] + ["orange: best line"]
    if any(item.is_pruned for item in root.walk()):
        legend.append("grey: pruned")
    if any(item.value == "?" for item in root.walk()):
        legend.append("?: repeated state")
    titles = [*caption, "  ·  ".join(legend)]
    width = max(_width(root), max(map(len, titles)) * LETTER_WIDTH) + 2 * MARGIN
    top = TOP_MARGIN + 18 * len(caption)
    height = top + (_height(root) - 1) * ROW_HEIGHT + HALF_HEIGHT + 2 * MARGIN
    edges: list[str] = []
    nodes = [_text(width / 2, MARGIN + 18 * row, title) for row, title in enumerate(titles)]
    _draw(root, (width - _width(root)) / 2, top, edges, nodes)
    size = f'width="{width:.0f}" height="{height}" viewBox="0 0 {width:.0f} {height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" text-anchor="middle">'
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([head, background, *edges, *filter(None, nodes), "</svg>", ""])
