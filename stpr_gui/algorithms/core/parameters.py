"""Parameters, declared once: the declaration yields the form, validation, the `--set` key and the saved form."""

from __future__ import annotations

import copy
import inspect
import math
import textwrap
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

T = TypeVar("T")
AUTO = "auto"
#: No finite setting is larger, so that squares and products of settings stay within floating point.
LARGEST = 1e100


class BadSetting(ValueError):
    """An unknown learner or key, or a value outside its range."""


def always(*_: object) -> bool:
    return True


class Parameter(Generic[T]):
    """A class attribute of a `Configurable`; on an instance it reads as the value.

    `default=None` leaves the value automatic: `auto(owner, data)` then derives it from the data.
    `when(owner)` tells whether the parameter applies, and `in_effect(owner, data)` whether it then matters for
    these data. The form folds `advanced` ones away.
    """

    key: str

    def __init__(
        self,
        label: str,
        default: Any,
        help: str = "",
        *,
        auto: Callable[[Any, Any], T] | None = None,
        when: Callable[[Any], bool] = always,
        advanced: bool = False,
        in_effect: Callable[[Any, Any], bool] = always,
    ) -> None:
        self.label, self.default, self.help = label, default, help
        self.auto, self.when, self.advanced, self.in_effect = auto, when, advanced, in_effect

    def __set_name__(self, owner: type, name: str) -> None:
        self.key = name

    def __get__(self, instance: Any, owner: type) -> T:
        return self if instance is None else instance._values[self.key]  # type: ignore[return-value]

    def __set__(self, instance: Any, value: T) -> None:
        raise AttributeError(f"{self.key} cannot be changed; use replace({self.key}=...)")

    @property
    def symbol(self) -> str:
        """For a formula: the σ of “Width σ”, or else the whole label."""
        last = self.label.split()[-1]
        return last if len(last) == 1 else self.label.lower()

    def parse(self, value: Any) -> T | None:
        """The checked value of something typed, saved or passed in; None stands for automatic."""
        if self.default is None and (value is None or value == AUTO):
            return None
        try:
            return self.convert(value)
        except (ValueError, TypeError, KeyError, OverflowError):
            automatic = ", or auto" if self.default is None else ""
            raise BadSetting(f"{self.key} must be {self.allowed}{automatic}, not “{value}”.") from None

    def as_argument(self) -> inspect.Parameter:
        return inspect.Parameter(self.key, inspect.Parameter.KEYWORD_ONLY, default=self.default)

    def documentation(self) -> str:
        """Its entry in `help()`."""
        default = "automatic" if self.default is None else f"{self.default!r}"
        explanation = textwrap.fill(f"{self.label}. {self.help}", 88, initial_indent="    ", subsequent_indent="    ")
        return f"{self.key} : {self.allowed}; default {default}\n{explanation}"

    def convert(self, value: Any) -> T:
        raise NotImplementedError

    @property
    def allowed(self) -> str:
        raise NotImplementedError


class Number(Parameter[T]):
    """A number between `limits`. The slider covers `slider`, times the automatic value if `relative`."""

    def __init__(
        self,
        label: str,
        default: float | None,
        help: str = "",
        *,
        limits: tuple[float, float],
        slider: tuple[float, float] | None = None,
        log: bool = False,
        relative: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(label, default, help, **options)
        self.limits, self.slider, self.log, self.relative = limits, slider or limits, log, relative

    def _within_limits(self, value: Any) -> float:
        if isinstance(value, str):
            value = value.replace("−", "-").replace("∞", "inf")
            whole, comma, decimals = value.partition(",")
            if comma and (len(decimals) != 3 or whole in ("0", "-0")):  # 0,5 is plain; 1,000 is not
                value = f"{whole}.{decimals}"
        if isinstance(value, bool) or not self.limits[0] <= float(value) <= self.limits[1]:
            raise ValueError(value)
        if LARGEST < abs(float(value)) < math.inf:
            raise ValueError(value)
        return float(value)


class Real(Number[float]):
    """A real number."""

    def convert(self, value: Any) -> float:
        return self._within_limits(value)

    @property
    def allowed(self) -> str:
        low, high = self.limits
        kind = "a positive number" if 0 < low <= 1 / LARGEST else "a number"
        return f"{kind} from {low:g} to {min(high, LARGEST):g}" + (", or inf" if math.isinf(high) else "")


class Integer(Number[int]):
    """A whole number."""

    def convert(self, value: Any) -> int:
        parsed = self._within_limits(value)
        if not parsed.is_integer():
            raise ValueError(value)
        return int(parsed)

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.limits[0]:.0f} to {self.limits[1]:.0f}"


class Seed(Integer):
    """Fixes a random choice, so that the same settings always give the same numbers."""

    def __init__(self, label: str, help: str, **options: Any) -> None:
        super().__init__(label, 0, help, limits=(0, 2**32 - 1), **options)


class Options(Parameter[T]):
    """One of a few ids; `titles` gives each its name in the form."""

    @property
    def titles(self) -> Mapping[str, str]:
        raise NotImplementedError

    def phrase(self, id: str) -> str:
        """The option as it is named after its learner, as in “SVM, RBF”."""
        raise NotImplementedError

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(self.titles)}"


class Choice(Options[str]):
    """The first option is the default. An option's `phrase` is its title in lower case, unless `phrases` has one."""

    def __init__(
        self,
        label: str,
        titles: Mapping[str, str],
        help: str = "",
        *,
        phrases: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(label, next(iter(titles)), help, **options)
        self._titles, self._phrases = titles, phrases or {}

    def phrase(self, id: str) -> str:
        return self._phrases.get(id, self.titles[id].lower())

    @property
    def titles(self) -> Mapping[str, str]:
        return self._titles

    def convert(self, value: Any) -> str:
        if value not in self._titles:
            raise ValueError(value)
        return str(value)


class Configurable:
    """An immutable set of parameter values, with flat keys: those of a `Part` count as its owner's."""

    id: ClassVar[str]
    title: ClassVar[str]
    short_title: ClassVar[str] = ""  #: for legends and tables
    file: ClassVar[str] = ""  #: the plug-in that defines it, if it is not built in
    declared: ClassVar[dict[str, Parameter[Any]]] = {}
    _written_doc: ClassVar[str]  #: the docstring, before the parameters were added to it
    __signature__: ClassVar[inspect.Signature]

    def __init_subclass__(cls) -> None:
        found = (item for base in reversed(cls.__mro__) for item in vars(base).items())
        cls.declared = {key: value for key, value in found if isinstance(value, Parameter)}
        cls._written_doc = inspect.cleandoc(cls.__doc__ or "")
        parameters = cls.known_parameters()
        cls.__signature__ = inspect.Signature([parameter.as_argument() for parameter in parameters])
        if parameters:
            entries = "\n".join(parameter.documentation() for parameter in parameters)
            cls.__doc__ = f"{cls._written_doc}\n\nParameters\n----------\n{entries}".lstrip()

    def __init__(self, /, **settings: Any) -> None:
        known = self.known_keys() if settings.keys() - self.declared.keys() else self.declared
        for key in settings:
            if key not in known:
                raise BadSetting(f"{self.id} has no setting “{key}”; it has: {', '.join(known) or 'none'}.")
        self._values: dict[str, Any] = {}
        for key, parameter in self.declared.items():
            value = parameter.parse(settings.get(key, parameter.default))
            if isinstance(value, Configurable):
                value = value.replace(**{k: v for k, v in settings.items() if k in value.known_keys()})
            self._values[key] = value

    @classmethod
    def known_parameters(cls) -> list[Parameter[Any]]:
        """A parameter for every key, including those that apply only with some option."""
        found: dict[str, Parameter[Any]] = {}
        for parameter in cls.declared.values():
            kinds = parameter.kinds.values() if isinstance(parameter, Part) else ()
            for known in parameter, *(inner for kind in kinds for inner in kind.known_parameters()):
                found.setdefault(known.key, known)
        return list(found.values())

    @classmethod
    def known_keys(cls) -> list[str]:
        return [parameter.key for parameter in cls.known_parameters()]

    def parameters(self) -> Iterator[tuple[Parameter[Any], Any]]:
        """The parameters that apply, each with its plain value."""
        for key, parameter in self.declared.items():
            value = self._values[key]
            if not parameter.when(self):
                continue
            if isinstance(value, Configurable):
                yield parameter, value.id
                yield from value.parameters()
            else:
                yield parameter, value

    def settings(self) -> dict[str, Any]:
        return {parameter.key: value for parameter, value in self.parameters()}

    def idle_keys(self, data: Any) -> set[str]:
        """Those of `settings` that make no difference on these data."""
        return {parameter.key for parameter, _ in self.parameters() if not parameter.in_effect(self, data)}

    def plugin_file(self) -> str:
        """The plug-in that it, or a part that applies, comes from."""
        parts = (self._values[parameter.key] for parameter in self.declared.values() if parameter.when(self))
        return self.file or max((part.plugin_file() for part in parts if isinstance(part, Configurable)), default="")

    def replace(self, /, **changes: Any) -> Self:
        """A copy with some values changed. Naming the part that is already in use keeps its values."""
        kept = {k: v for k, v in self._values.items() if isinstance(v, Configurable) and changes.get(k) == v.id}
        return type(self)(**self._values | changes | kept) if changes else self

    def resolved(self, data: Any) -> Self:
        """A copy whose automatic values have been derived from `data`, in the order of declaration."""
        result = copy.copy(self)
        result._values = values = dict(self._values)
        for key, parameter in self.declared.items():
            if isinstance(values[key], Configurable):
                values[key] = values[key].resolved(data)
            elif values[key] is None and parameter.auto and parameter.when(self):
                values[key] = parameter.auto(result, data)
        return result

    def automatic(self) -> Self:
        """A copy in which every value that can follow the data's scale does."""
        return self.replace(**{parameter.key: None for parameter, _ in self.parameters() if parameter.auto})

    def __setattr__(self, name: str, value: Any) -> None:
        """A built-in one takes no new attribute, which would look like a setting and do nothing."""
        if not name.startswith("_") and type(self).__module__.startswith("stpr_gui.algorithms."):
            raise AttributeError(f"{type(self).__name__} cannot be changed; use replace({name}=...)")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), *self._values.values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.settings().items())})"


P = TypeVar("P", bound=Configurable)


class Part(Options[P]):
    """An option that has parameters of its own, such as a kernel. Given by id or as an object."""

    def __init__(self, label: str, kinds: Mapping[str, type[P]], default: str, help: str = "", **options: Any) -> None:
        super().__init__(label, default, help, **options)
        self.kinds = kinds

    @property
    def titles(self) -> Mapping[str, str]:
        return {id: kind.title for id, kind in self.kinds.items()}

    def phrase(self, id: str) -> str:
        return self.kinds[id].short_title or id

    def convert(self, value: Any) -> P:
        return self.kinds[value]() if not isinstance(value, Configurable) else value  # type: ignore[return-value]
