"""The palette, for the page, the 3D view, the graphs and the figures alike.

The quantities' hues extend Okabe and Ito's colour-blind-safe set. Each is light or dark enough to be read as text on
its theme's surfaces (WCAG AA), and those that share a graph also differ in lightness or on the blue-yellow axis.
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
    # Quantities
    "sky": ("#56c8ff", "#00639f"),
    "orange": ("#ffb347", "#9c4d00"),
    "green": ("#3ddba0", "#006e4b"),
    "yellow": ("#f5e663", "#6b6000"),
    "pink": ("#f59ad3", "#a52c79"),
    "red": ("#ff8566", "#b32d05"),
    "violet": ("#aca3ff", "#5343c7"),
    "teal": ("#8af0ea", "#00565c"),
    "blue": ("#6f9fff", "#1c4fd1"),
    "brown": ("#d9935f", "#8a4a1c"),
    "lime": ("#d4f58a", "#2f4a00"),
    # Materials
    "ghost": ("#66748c", "#9aa6b8"),
    "steel": ("#c3ccda", "#77849a"),
    "ivory": ("#f3efe6", "#c9d1de"),
    "smoke": ("#8fa0bb", "#71819c"),
    "brass": ("#ffb13b", "#f59e1b"),
    "slate": ("#2f3e58", "#cdd6e4"),
    "stone": ("#46597c", "#a9b7cd"),
}
THEMES = {theme: {name: pair[i] for name, pair in _COLORS.items()} for i, theme in enumerate(("dark", "light"))}
INKS = ("text", *list(_COLORS)[list(_COLORS).index("sky") :])  # the colours that a typed file may give its parts
RAMP = "violet", "sky", "green", "yellow", "orange", "pink"  # for things that are coloured in order

Rgb = tuple[float, float, float]


@cache
def rgb(theme: str, name: str) -> Rgb:
    """The red, green and blue of a named colour, each from 0 to 1."""
    if name not in _COLORS:
        raise unknown(tr("colour"), name, _COLORS)
    red, green, blue = bytes.fromhex(THEMES[theme][name][1:])
    return red / 255, green / 255, blue / 255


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
