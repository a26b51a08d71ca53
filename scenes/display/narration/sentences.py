"""Says what a curve does, in a sentence or two."""

from enum import Enum, auto

from physics.model.numerals import significant, spaced
from physics.translation import BETWEEN_NUMBERS, joined, tr
from scenes.display.narration.curves import Curve, Scale
from scenes.display.narration.trends import Shape, Swings, Trend, trend_of

FIGURES = 3
MOST_LISTED = 4  # A curve with no more turning points than this, such as a double well, has each one told.
TURN = 360  # degrees


class Detail(Enum):
    """How much may be told. A homework sheet must not get its measurements made for it."""

    SHAPE = auto()  # There are no numbers, just as the picture has none.
    BY_EYE = auto()  # The numbers are those that the eye could read off a graph.
    FULL = auto()


# Translators: Here {name} is the label of a quantity, such as "Tilt θ". It has no article, and any gender.
WITH_NUMBERS = {
    Shape.STEADY: tr("{name} stays at {last}."),
    Shape.RISES: tr("{name} rises from {first} to {last}."),
    Shape.FALLS: tr("{name} falls from {first} to {last}."),
    Shape.PEAK: tr("{name} rises from {first} to {turn} at {place}, and then falls to {last}."),
    Shape.TROUGH: tr("{name} falls from {first} to {turn} at {place}, and then rises to {last}."),
    Shape.OSCILLATES: tr("{name} goes up and down between {least} and {greatest}."),
}
WITHOUT_NUMBERS = {
    Shape.STEADY: tr("{name} stays the same."),
    Shape.RISES: tr("{name} rises."),
    Shape.FALLS: tr("{name} falls."),
    Shape.PEAK: tr("{name} rises, and then falls."),
    Shape.TROUGH: tr("{name} falls, and then rises."),
    Shape.OSCILLATES: tr("{name} goes up and down."),
}
SWINGS = {
    Swings.GROWING: tr("The swings grow."),
    Swings.SHRINKING: tr("The swings shrink."),
    Swings.UNEVEN: tr("The swings are uneven."),
}
DRIFTS = {1: tr("The swings drift upward."), -1: tr("The swings drift downward.")}


def _about(value: float, unit: str) -> str:
    return significant(value, 2, zeros=True) + spaced(unit)


def _shape(curve: Curve, trend: Trend, detail: Detail) -> str:
    if detail is Detail.SHAPE:
        return WITHOUT_NUMBERS[trend.shape].format(name=curve.name)
    y, written = curve.y, curve.scale(FIGURES if detail is Detail.FULL else 0)
    turn = trend.turns[0] if trend.turns else 0
    values = {"first": y[0], "last": y[-1], "least": y.min(), "greatest": y.max(), "turn": y[turn]}
    place = Scale.of(curve.x, curve.x_unit)(curve.x[turn])
    texts = {field: written(value) for field, value in values.items()}
    return WITH_NUMBERS[trend.shape].format(name=curve.name, place=place, **texts)


def _turning_points(curve: Curve, trend: Trend, detail: Detail) -> str:
    across, up = Scale.of(curve.x, curve.x_unit), curve.scale(FIGURES if detail is Detail.FULL else 0)
    # Translators: This is one item of the list in "The turning points are {points}."
    points = [tr("{value} at {place}", value=up(curve.y[k]), place=across(curve.x[k])) for k in trend.turns]
    return tr("The turning points are {points}.", points=joined(BETWEEN_NUMBERS, points))


def describe_curve(curve: Curve, detail: Detail) -> str:
    """The course of a curve from left to right. It must have at least one point."""
    curve = curve.without_gaps()
    trend = trend_of(curve.x, curve.y)
    sentences = [_shape(curve, trend, detail)]
    if trend.period and detail is Detail.FULL:
        sentences.append(tr("The peaks are about {period} apart.", period=_about(trend.period, curve.x_unit)))
    if 1 < len(trend.turns) <= MOST_LISTED and not trend.period and detail is not Detail.SHAPE:
        sentences.append(_turning_points(curve, trend, detail))
    else:
        sentences += [SWINGS.get(trend.swings, ""), DRIFTS.get(trend.drift, "")]
    if trend.has_settled:
        sentences.append(tr("The value has levelled off."))
    return joined(" ", filter(None, sentences))


def describe_angle(curve: Curve, detail: Detail) -> str:
    """The same for an angle against time, whose whole turns are not seen. It is told within the turn that is shown."""
    x, y = curve.x, curve.y
    turns = (y[-1] - y[0]) / TURN
    if abs(turns) < 1 or trend_of(x, y).turns:
        middle = (y.min() + y.max()) / 2
        return describe_curve(curve._replace(y=y - middle + curve.quantity.wrapped(middle)), detail)
    if detail is not Detail.FULL:
        return tr("{name} goes round and round.", name=curve.name)
    period = _about((x[-1] - x[0]) / abs(turns), curve.x_unit)
    return tr("{name} goes round, about once in {period}.", name=curve.name, period=period)
