"""A bar chart of ratios, as SVG. Its scale is logarithmic, so a loss and a gain of one size look alike."""

import math

TICKS = [0.5, 1, 2, 4, 8]
LABELS, OCTAVE, ROW, TOP = 300, 110, 20, 34


def place(ratio: float) -> int:
    return round(LABELS + OCTAVE * math.log2(min(max(ratio, TICKS[0]), TICKS[-1]) / TICKS[0]))


def draw(ratios: dict[str, float]) -> str:
    bottom = TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{place(TICKS[-1]) + 50}" height="{bottom + 26}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LABELS}" y="20" font-weight="bold">Terrace\'s speed over that of the fastest peer</text>',
    ]
    for tick in TICKS:
        parts.append(f'<path d="M{place(tick)} {TOP}V{bottom}" stroke="{"#333" if tick == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{place(tick)}" y="{bottom + 16}" text-anchor="middle">{tick}×</text>')
    for row, (name, ratio) in enumerate(ratios.items()):
        y, (left, right) = TOP + ROW * row, sorted([place(1), place(ratio)])
        colour = "#2a6fb0" if ratio >= 1 else "#d9822b"
        parts.append(f'<text x="{LABELS - 8}" y="{y + 14}" text-anchor="end">{name}</text>')
        parts.append(f'<rect x="{left}" y="{y + 3}" width="{right - left}" height="14" fill="{colour}"/>')
        parts.append(f'<text x="{right + 5}" y="{y + 14}">{ratio:.2f}</text>')
    return "\n".join([*parts, "</svg>\n"])
