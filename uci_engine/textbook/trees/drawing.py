"""A tree's outline as SVG or as Graphviz dot."""

import json
from html import escape

from uci_engine.textbook.trees.outline import FOLD, LEAF, Item

INK, GREYED, BEST = "#1d2129", "#b4b9c0", "#d9772b"
FILLS = {"MAX": "#dbe9f9", "MIN": "#fbe3e0", "chance": "#e2f2e3", LEAF: "#ffffff"}
PLAYER_FILL, PRUNED_FILL = "#ece4f6", "#f4f5f6"
DOT_SHAPES = {"MAX": "triangle", "MIN": "invtriangle", "chance": "circle", FOLD: "plaintext"}

LEVEL, MARGIN, GAP, CHARACTER, HEADER = 104, 20, 12, 7.2, 62
HALF_HEIGHT, SMALLEST_HALF_WIDTH = 18, 14


def _colours(item: Item) -> tuple[str, str]:
    if item.is_pruned:
        return GREYED, PRUNED_FILL
    return BEST if item.is_best else INK, FILLS.get(item.kind, PLAYER_FILL)


def to_dot(root: Item, caption: list[str]) -> str:
    def quote(*parts: str) -> str:
        return json.dumps("\n".join(filter(None, parts)), ensure_ascii=False)

    names = {id(item): f"n{number}" for number, item in enumerate(root.walk())}
    lines = ["digraph search {", f"  label={quote(*caption)}; labelloc=t; ordering=out;"]
    for item in root.walk():
        stroke, fill = _colours(item)
        label = quote("" if item.kind in (*FILLS, FOLD) else item.kind, item.value)
        lines.append(
            f"  {names[id(item)]} [label={label}, xlabel={quote(item.note)}, shape={DOT_SHAPES.get(item.kind, 'box')}, "
            f'style=filled, color="{stroke}", fillcolor="{fill}", fontcolor="{GREYED if item.is_pruned else INK}"];'
        )
        for child in item.children:
            style = "dashed" if child.is_pruned else "bold" if child.is_best else "solid"
            lines.append(
                f"  {names[id(item)]} -> {names[id(child)]} [label={quote(child.action)}, "
                f'style={style}, color="{_colours(child)[0]}"];'
            )
    return "\n".join([*lines, "}", ""])


def _half_width(item: Item) -> float:
    text = len(item.value) * CHARACTER / 2
    return max(text * 1.4 + 12, 24) if item.kind in ("MAX", "MIN") else max(text + 6, SMALLEST_HALF_WIDTH)


def _width(item: Item) -> float:
    own = max(2 * _half_width(item), len(item.action) * CHARACTER, len(item.note) * CHARACTER * 0.85) + GAP
    return max(own, sum(map(_width, item.children)))


def _text(x: float, y: float, text: str, colour: str = INK, size: int = 12, extra: str = "") -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" font-size="{size}" {extra}>{escape(text)}</text>'
        if text
        else ""
    )


def _shape(item: Item, x: float, y: float) -> str:
    stroke, fill = _colours(item)
    paint, half = (f'fill="{fill}" stroke="{stroke}" stroke-width="{2.5 if item.is_best else 1}"', _half_width(item))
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
    edge = left + (_width(item) - sum(map(_width, item.children))) / 2
    places = []
    for child in item.children:
        places.append(_draw(child, edge, y + LEVEL, edges, nodes))
        edge += _width(child)
    x = (places[0] + places[-1]) / 2 if len(places) > 1 else left + _width(item) / 2
    for child, place in zip(item.children, places, strict=True):
        dashes = 'stroke-dasharray="4 3"' if child.is_pruned or child.kind == FOLD else ""
        edges.append(
            f'<line x1="{x:.0f}" y1="{y + HALF_HEIGHT:.0f}" x2="{place:.0f}" y2="{y + LEVEL - HALF_HEIGHT:.0f}" '
            f'stroke="{_colours(child)[0]}" stroke-width="{3 if child.is_best else 0.8}" {dashes}/>'
        )
    ink, halo = (
        GREYED if item.is_pruned else INK,
        'stroke="white" stroke-width="5" stroke-linejoin="round" paint-order="stroke"',
    )
    baseline = {"MAX": 13, "MIN": -4, FOLD: -4}.get(item.kind, 4)
    note = item.note or ("" if item.kind in (*FILLS, FOLD) else item.kind)
    nodes += [
        _shape(item, x, y),
        _text(x, y + baseline, item.value, ink, extra='font-weight="bold"'),
        _text(x, y - HALF_HEIGHT - 7, item.action, ink, 11, halo),
        _text(x, y + HALF_HEIGHT + 14, note, "#2563a8", 10, halo),
    ]
    return x


def _height(item: Item) -> int:
    return 1 + max(map(_height, item.children), default=0)


def to_svg(root: Item, caption: list[str]) -> str:
    kinds = {item.kind for item in root.walk()}
    keys = {"MAX": "△ MAX", "MIN": "▽ MIN", "chance": "○ chance"}
    legend = [text for kind, text in keys.items() if kind in kinds] + ["orange: best line"]
    legend += ["grey: pruned"] * any(item.is_pruned for item in root.walk())
    legend += ["?: repeated state"] * any(item.value == "?" for item in root.walk())
    titles = [*caption, "  ·  ".join(legend)]
    width = max(_width(root), max(map(len, titles)) * CHARACTER) + 2 * MARGIN
    top = HEADER + 18 * len(caption)
    height = top + (_height(root) - 1) * LEVEL + HALF_HEIGHT + 2 * MARGIN
    edges: list[str] = []
    nodes = [_text(width / 2, MARGIN + 18 * row, title) for row, title in enumerate(titles)]
    _draw(root, (width - _width(root)) / 2, top, edges, nodes)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
        f'viewBox="0 0 {width:.0f} {height}" '
        'font-family="sans-serif" text-anchor="middle">\n<rect width="100%" height="100%" fill="white"/>'
    )
    return "\n".join([head, *edges, *filter(None, nodes), "</svg>", ""])
