"""The schema of the files in config/."""

from importlib import import_module
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, create_model, model_validator

from planelearn.compiled.sources import PACKAGE
from planelearn.study.config.curve import Curve
from planelearn.study.config.sections import Limits, Model, PositiveFloat, Section, validate

# A config that lists `curves` is laid over this, and not over config/default.yaml.
_CURVES_ALONE = {"output": "build/curves", "budget_minutes": 30, "timer_floor": 0.008}
_LIMITS = {"seconds": 30, "megabytes": 3500}
_RETIRED = ("speed", "automatic", "gates")


class Config(Section):
    output: Path
    budget_minutes: PositiveFloat
    limits: Limits
    timer_floor: PositiveFloat
    scaling: tuple[Curve, ...] = Field(min_length=1)
    accuracy: tuple[Curve, ...] = ()
    share_machine: bool = False  # let timed jobs run side by side, which spoils their times

    @property
    def experiments(self) -> dict[str, Any]:
        """The settings of each experiment that is switched on, by its key."""
        return {key: value for key, value in self if value and key not in Config.model_fields}

    @model_validator(mode="after")
    def _has_no_repeats(self) -> Self:
        for curves in (self.scaling, self.accuracy):
            keys = [(c.method, c.shape, name, c.vary) for c in curves for name in c.distributions]
            for key in keys:
                if keys.count(key) > 1:
                    raise ValueError(f"the curve {', '.join(key[:3])} is listed twice")
        if any(curve.vary != "epsilon" for curve in self.accuracy):
            raise ValueError("a curve under `accuracy` varies epsilon; put sweeps under `scaling`")
        return self


def _from_curves(curves: object, **values: Any) -> dict[str, Any]:
    if "scaling" in values:
        raise ValueError("config: give `curves` or `scaling`, not both")
    limits = values.get("limits", {})
    limits = _LIMITS | limits if isinstance(limits, dict) else limits
    return _CURVES_ALONE | values | {"scaling": curves, "limits": limits}


def retired_keys(values: dict[str, Any]) -> list[str]:
    """The sections of an earlier release's config whose timings the asv suite now takes."""
    return [key for key in _RETIRED if values.get(key)]


def _without_retired(values: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in values.items() if key not in _RETIRED}
    automatic = values.get("automatic", {})  # it also set the size of the proofs
    if automatic is None:
        kept["proofs"] = None
    elif "examples" in automatic:
        kept["proofs"] = {"examples": automatic["examples"]}
    return kept


def _section(experiment: str, is_off: bool) -> tuple[Any, Any] | None:
    """Its type and default. One that is switched off is not imported, which saves time."""
    if not (PACKAGE / f"study/measure/{experiment}.py").is_file():
        return None
    if is_off:
        return None, None
    module = import_module(f"planelearn.study.measure.{experiment}")
    return (module.Settings, ...) if hasattr(module, "Settings") else None


def read_config(values: dict[str, Any]) -> Config:
    """Each further key names an experiment, whose file is loaded to check its settings."""
    values = _without_retired(_from_curves(**values) if "curves" in values else values)
    sections: dict[str, Any] = {}
    for key in values:
        if key not in Config.model_fields and (section := _section(key, values[key] is None)):
            sections[key] = section
    return validate(create_model("Config", __base__=Config, **sections), values, "config")


def load(model: type[Model], path: Path) -> Model:
    return validate(model, yaml.safe_load(path.read_bytes()), path)
