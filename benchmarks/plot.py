"""The figures that have a peer, as bars in an SVG."""

from html import escape

from benchmarks.figures import Figure

_COLOURS = {"ghostty": "#1f6fb2", "pyte": "#e08a1e"}
_LEFT, _PEER, _WIDTH, _TOP, _ROW, _BAR = 300, 220, 720, 44, 28, 10


def draw(figures: list[Figure]) -> str:
    figures = [figure for figure in figures if figure.theirs]
    bottom = _TOP + _ROW * len(figures)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + 8}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="8" y="18" font-weight="bold">Relative to the peer; shorter is better</text>',
        f'<path d="M{_LEFT + _PEER} {_TOP - 4}V{bottom}" stroke="#888" stroke-dasharray="4 3"/>',
        f'<text x="{_LEFT + _PEER}" y="{_TOP - 8}" text-anchor="middle">the peer</text>',
    ]
    for place, (engine, colour) in enumerate(_COLOURS.items()):
        x = _LEFT + 80 * place
        parts.append(f'<rect x="{x}" y="9" width="10" height="10" fill="{colour}"/>')
        parts.append(f'<text x="{x + 14}" y="18">{engine}</text>')
    for row, figure in enumerate(figures):
        y = _TOP + _ROW * row
        label = escape(f"{figure.work} ({figure.peer})")
        parts.append(f'<text x="{_LEFT - 8}" y="{y + 15}" text-anchor="end">{label}</text>')
        for place, engine in enumerate(figure.ours):
            score, top = figure.score(engine), y + (_BAR + 1) * place
            length = round(min(score * _PEER, _WIDTH - _LEFT - 40))
            parts.append(
                f'<rect x="{_LEFT}" y="{top}" width="{length}" height="{_BAR}" '
                f'fill="{_COLOURS[engine]}"/>'
                f'<text x="{_LEFT + length + 4}" y="{top + 9}" font-size="10">{score:.2f}</text>'
            )
    return "\n".join([*parts, "</svg>", ""])
