"""A frozen set of parameters: how they are declared, checked, named and changed. Every `System` is one."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any, ClassVar, Self

from ..translation import tr
from .doubts import collected, doubt
from .names import shown, spelling, unknown
from .parameters import Parameter


@dataclasses.dataclass(frozen=True, kw_only=True)
class Parametrised:
    """Each field of a subclass is made by `declare`. Values are in SI units and radians."""

    name: ClassVar[str]
    title: ClassVar[str] = ""
    presets: ClassVar[dict[str, dict[str, Any]]] = {}

    def __new__(cls, /, **values: Any) -> Self:
        for name in values:
            cls.parameter(name)  # it refuses an unknown name, with a hint
        made = super().__new__(cls)
        if values:
            vars(made)["_given"] = tuple(values)
        return made

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            object.__setattr__(self, name, parameter.checked(name, getattr(self, name)))
        self.settle()
        if given := vars(self).pop("_given", ()):
            self._check_extremes()
        self.review(given, {field.name: field.default for field in dataclasses.fields(self)})

    @property
    def values(self) -> Mapping[str, Any]:
        """The value of each parameter, keyed by its name."""
        return {name: getattr(self, name) for name in self.parameters()}

    @classmethod
    def display_title(cls) -> str:
        """The title, or the name if there is none."""
        return cls.title or cls.name

    @classmethod
    def preset(cls, name: str) -> Self:
        """The system that a preset names."""
        if name not in cls.presets:
            raise unknown(tr("preset"), name, cls.presets, owner=cls.name)
        return cls(**cls.presets[name])

    @classmethod
    def kind_for(cls, values: Mapping[str, Any]) -> type[Self]:
        """The class of a system that has these values. It is this one, unless one of them is a size such as N."""
        return cls

    def changed(self, /, **values: Any) -> Self:
        """A copy with other values. Files, `--set` and the sliders all come through here."""
        with collected():  # doubts about the values that stay were raised when those were given
            system = dataclasses.replace(self, **values)
        system.review(values, self.values)
        return system

    # The parameters' names

    @classmethod
    @lru_cache(maxsize=64)  # Each typed system is a class, which an unbounded cache would keep for ever.
    def parameters(cls) -> dict[str, Parameter]:
        """The declaration of each parameter, keyed by its name."""
        fields = dataclasses.fields(cls)
        if any(isinstance(value, dataclasses.Field) for value in vars(cls).values()):
            raise ValueError(f"{cls.__name__} needs @dataclass(frozen=True, kw_only=True) above it")
        if plain := [field.name for field in fields if "parameter" not in field.metadata]:
            raise ValueError(f"{cls.__name__}.{plain[0]} must be made by declare(...), or else have no annotation")
        return {field.name: field.metadata["parameter"] for field in fields}

    @classmethod
    def spelling(cls, name: object, valid: Iterable[str]) -> str | None:
        """The one of the `valid` names that a user means by `name`, or None."""
        return spelling(name, valid)

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        """The declaration of one parameter. An unknown name is refused, with the one that was probably meant."""
        if name not in cls.parameters():
            meant = (
                key
                for typed in (name, name.lower())  # M and m may differ
                for key, parameter in cls.parameters().items()
                if typed in (*parameter.known_as, parameter.label.lower())
            )
            raise unknown(tr("parameter"), name, cls.parameters(), next(meant, ""), owner=cls.name)
        return cls.parameters()[name]

    @classmethod
    def starts(cls) -> list[str]:
        """The names of the parameters that are initial conditions."""
        return [name for name, parameter in cls.parameters().items() if name.endswith("0") or parameter.start]

    @classmethod
    def all_given(cls, names: Collection[str]) -> bool:
        """Whether these names cover every parameter, as a saved file's do. An older file may lack a start."""
        return set(cls.parameters()) <= {*names, *cls.starts()} and len(names) > len(cls.starts())

    # Checks that a subclass may add

    def settle(self) -> None:
        """Fill in automatic values, and check the rules that join several parameters."""

    def _check_extremes(self) -> None:
        """Refuse values that are each allowed, but cannot be computed with together."""

    def unused(self) -> dict[str, str]:
        """The parameters that are no part of the model as the others have set it, each with the reason and the fix."""
        return {}

    def idle(self) -> dict[str, str]:
        """The parameters that are part of the model but cannot affect this motion, each with the reason."""
        return {}

    def review_start(self) -> None:
        """Warn of anything doubtful in the start, once all the values have been given."""

    def review(self, given: Collection[str], before: Mapping[str, Any]) -> None:
        """Warn about values just given that have no effect. `before` has the values that they replace.

        A saved file gives every value, so there only those that differ count.
        """
        changed = [name for name in given if self.values[name] != before[name]]
        asked_for = changed if self.all_given(given) else given
        for names, reasons in ((asked_for, self.unused()), (changed, self.idle())):
            for name in names:
                if name in reasons:
                    given_value = f"{name} = {shown(self.values[name])}"
                    doubt(tr("{given} has no effect: {reason}", given=given_value, reason=reasons[name]))
