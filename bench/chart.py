"""A run's ratios as bars on a logarithmic scale, in SVG."""

import math
from html import escape

from bench.report import Result

LABEL_WIDTH = 190
PLOT_WIDTH = 520
ROW_HEIGHT = 16
TOP = 48


def chart(results: list[Result], rival: str) -> str:
    compared = sorted((r for r in results if r.rival == rival), key=lambda r: -r.ratio)
    low = min(0, math.floor(math.log2(compared[-1].ratio)))
    high = max(1, math.ceil(math.log2(compared[0].ratio)))
    width, height = LABEL_WIDTH + PLOT_WIDTH + 50, TOP + ROW_HEIGHT * len(compared) + 10

    def x(ratio: float) -> int:
        return LABEL_WIDTH + round(PLOT_WIDTH * (math.log2(ratio) - low) / (high - low))

    def text(left: int, baseline: int, anchor: str, content: str) -> str:
        return f'<text x="{left}" y="{baseline}" text-anchor="{anchor}">{escape(content)}</text>'

    shapes = [
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(LABEL_WIDTH, 18, "start", f"Time of {rival} divided by ours (more is better)"),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        shapes.append(f'<path d="M{x(tick)} {TOP - 4}V{height - 8}" stroke="#ddd"/>')
        shapes.append(text(x(tick), TOP - 8, "middle", f"{tick:g}"))
    for number, result in enumerate(compared):
        y = TOP + ROW_HEIGHT * number
        left, right = sorted((x(1), x(result.ratio)))
        color = "#336791" if result.ratio >= 1 else "#c0392b"
        shapes += [
            text(LABEL_WIDTH - 8, y + 10, "end", result.name),
            f'<rect x="{left}" y="{y}" width="{right - left}" height="12" fill="{color}"/>',
            text(right + 4, y + 10, "start", f"{result.ratio:.1f}"),
        ]
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} style="font: 11px sans-serif">'
    return "\n".join([opening, *shapes, "</svg>\n"])
