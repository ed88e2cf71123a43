"""The comparison as an SVG of small bar charts."""

from tests.bench import comparison as rows

PANELS = (rows.TURN, rows.FLOOD, rows.PACED, rows.FIRST_TOKEN, rows.IDLE_MEMORY, rows.START)
COLUMNS, WIDTH, LABEL, BAR, LINE = 3, 290, 100, 140, 18
# A bar is cut off at this many times the longest of EYAS's and Portkey's, or theirs could not be told apart.
CUT_AT = 2
STYLE = """text { font: 12px system-ui, sans-serif; fill: #24292f } .title { font-weight: 600 }
.ground { fill: #fff } .ours { fill: #4f5bd5 } .theirs { fill: #9aa0ab }
@media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .ground { fill: #0d1117 } .ours { fill: #8b93f8 } }"""


def svg(figures):
    height = LINE * (len(figures) + 2)
    panels = "\n".join(
        f'<g transform="translate({index % COLUMNS * WIDTH + 10} {index // COLUMNS * height + 22})">\n'
        f"{_panel(row, {name: one[row] for name, one in figures.items()})}\n</g>"
        for index, row in enumerate(PANELS)
    )
    size = f'width="{COLUMNS * WIDTH}" height="{len(PANELS) // COLUMNS * height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>\n<title>EYAS beside its peers; less is better</title>\n'
        f'<style>{STYLE}</style>\n<rect class="ground" {size}/>\n{panels}\n</svg>\n'
    )


def _panel(title, values):
    full = min(max(values.values()), CUT_AT * max(value for name, value in values.items() if name not in rows.SLOW))
    lines = [f'<text class="title">{title}</text>']
    for index, (name, value) in enumerate(values.items(), 1):
        y, length = index * LINE, round(BAR * min(value / full, 1), 1)
        kind = "ours" if name in rows.SHARES else "theirs"
        cut = f'<path class="ground" d="M{LABEL + BAR - 16} {y + 2}l5-13h4l-5 13z"/>' * (value > full)
        lines.append(
            f'<text y="{y}">{name}</text><rect class="{kind}" x="{LABEL}" y="{y - 10}" width="{length}" height="11"/>'
            f'{cut}<text x="{LABEL + length + 5:g}" y="{y}">{value:.{2 if value < 10 else 0}f}</text>'
        )
    return "\n".join(lines)
