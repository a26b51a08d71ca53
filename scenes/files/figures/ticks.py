"""Writes the numbers on an axis. Matplotlib's own way to change the decimal mark needs a locale for the process."""

from matplotlib.ticker import ScalarFormatter


class TickFormatter(ScalarFormatter):
    """Matplotlib's usual numbers, with a given decimal mark."""

    def __init__(self, decimal_mark: str) -> None:
        super().__init__()
        self._decimal_mark = decimal_mark

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._with_mark(super().__call__(x, pos))

    def get_offset(self) -> str:
        return self._with_mark(super().get_offset())

    def _with_mark(self, text: str) -> str:
        # In a formula, braces keep TeX from putting a space after a comma.
        return text.replace(".", f"{{{self._decimal_mark}}}" if "$" in text else self._decimal_mark)
