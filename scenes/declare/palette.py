"""The palette, for the page, the 3D view, the graphs and the figures alike.

Each quantity's colour can be read as text on its theme's surfaces (WCAG AA), with normal vision and with each kind of
dichromacy. The colours are spread in lightness, so that as many as possible still differ to a dichromat. Eleven cannot
all differ clearly, so nothing may rest on colour alone: see `line_styles.py`.
"""

from functools import cache

from physics.model.names import unknown
from physics.translation import tr

_COLORS = {  # name: dark theme, light theme
    # Surfaces
    "page": ("#0a0f17", "#e9edf4"),
    "panel": ("#161f2e", "#ffffff"),
    "view": ("#111927", "#f8fafd"),
    "floor": ("#24324c", "#e9eef6"),
    "shadow": ("#0e1521", "#c2ccdc"),
    "control": ("#293750", "#d7dfeb"),
    "grid": ("#2c3a52", "#d3dbe7"),
    "edge": ("#71829e", "#6b7a90"),
    # Text
    "text": ("#f0f4fa", "#101827"),
    "muted": ("#adbbd0", "#44526a"),
    # The ramp, from dark to light
    "ramp0": ("#5f70ea", "#150a5c"),
    "ramp1": ("#c27be0", "#6d1490"),
    "ramp2": ("#ffb05c", "#bb3a4e"),
    "ramp3": ("#f6fa9e", "#bd7a00"),
    # Quantities
    "sky": ("#69d1ff", "#11669a"),
    "orange": ("#ffb83a", "#9a5000"),
    "green": ("#10c08e", "#266c47"),
    "yellow": ("#fff956", "#696303"),
    "pink": ("#de8abb", "#b50a72"),
    "red": ("#ff776a", "#9a1200"),
    "violet": ("#b296e2", "#5924b0"),
    "teal": ("#5cf1fb", "#00484b"),
    "blue": ("#7c9bff", "#0f40f2"),
    "brown": ("#dc8c3c", "#87422c"),
    "lime": ("#c2ffac", "#384705"),
    # Materials
    "ghost": ("#6b7992", "#7f8b9f"),
    "steel": ("#c3ccda", "#77849a"),
    "ivory": ("#f3efe6", "#c9d1de"),
    "smoke": ("#8fa0bb", "#71819c"),
    "brass": ("#ffb13b", "#f59e1b"),
    "slate": ("#2f3e58", "#cdd6e4"),
    "stone": ("#46597c", "#a9b7cd"),
}
THEMES = {theme: {name: pair[i] for name, pair in _COLORS.items()} for i, theme in enumerate(("dark", "light"))}
INKS = ("text", *list(_COLORS)[list(_COLORS).index("sky") :])  # the colours that a typed file may give its parts
RAMP = "ramp0", "ramp1", "ramp2", "ramp3"  # for things that are coloured in order, which its lightness shows too

_FOR_LINES = {"brass": "orange", **dict.fromkeys(("ghost", "steel", "ivory", "smoke", "slate", "stone"), "muted")}

Rgb = tuple[float, float, float]


@cache
def rgb(theme: str, name: str) -> Rgb:
    """The red, green and blue of a named colour, each from 0 to 1."""
    if name not in _COLORS:
        raise unknown(tr("colour"), name, _COLORS)
    red, green, blue = bytes.fromhex(THEMES[theme][name][1:])
    return red / 255, green / 255, blue / 255


def legible(name: str) -> str:
    """The colour for a line or a word that goes with a solid. A material's own is too faint in one of the themes."""
    return _FOR_LINES.get(name, name)


def stylesheet() -> str:
    """CSS that defines each colour as a variable, and as a class that colours text."""
    rules = [
        f'html[data-theme="{theme}"] {{ color-scheme: {theme}; '
        + " ".join(f"--{name}: {value};" for name, value in colors.items())
        + " }"
        for theme, colors in THEMES.items()
    ]
    rules.append(f"html {{ --ramp: linear-gradient(to right, {', '.join(f'var(--{name})' for name in RAMP)}); }}")
    return "\n".join([*rules, *(f".{name}-ink {{ color: var(--{name}); }}" for name in _COLORS)])
