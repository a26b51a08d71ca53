"""Respells a formula that has symbols such as θ̇ and I₃ in it, so that any reader of TeX takes it."""

import re

_SCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "01234567890123456789-")
_SIGNS = {"−": "-", "≈": r"\approx ", "×": r"\times ", "·": r"\cdot ", "⟨": r"\langle ", "⟩": r"\rangle "}


def plain_tex(text: str) -> str:
    """The text with the likes of θ̇, I₃ and x² spelt as TeX spells them."""
    text = text.replace("ṙ", "r\u0307").replace("ė", "e\u0307").replace("ṡ", "s\u0307").replace("ẋ", "x\u0307")
    text = re.sub("(.)\u0307", r"\\dot{\1}", re.sub("(.)\u0308", r"\\ddot{\1}", text))
    text = re.sub("[₀-₉]+", lambda found: f"_{{{found[0].translate(_SCRIPTS)}}}", text)
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda found: f"^{{{found[0].translate(_SCRIPTS)}}}", text)
    return text.translate(str.maketrans(_SIGNS))
