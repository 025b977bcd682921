"""What a caller asks of IBM's Sampler, in whichever form the `options` come."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Mapping
from typing import Any

from .devices import Device
from .errors import OptionError

Tree = dict[str, Any]
"""Options by name, with a dictionary for each section."""

# The Sampler's own split of twirled shots: this many randomizations, unless each would be short.
_RANDOMIZATIONS = 32
_LEAST_SHOTS_EACH = 64

# What matters only to IBM's service, and what only to a simulation.
_REMOTE_ONLY = (
    "environment.image",
    "environment.job_tags",
    "environment.log_level",
    "environment.private",
    "execution.init_qubits",
    "execution.scheduler_timing",
    "execution.stretch_values",
    "experimental.",
)
_LOCAL_ONLY = ("simulator.",)


@dataclasses.dataclass(frozen=True)
class Settings:
    """The options that the caller set, without the defaults that an object brings along."""

    chosen: Tree

    @classmethod
    def read(cls, options: Any, device: Device) -> Settings:
        if options is None:
            return cls({})
        if not device.uses_sampler:
            raise OptionError(
                f"`options` are for IBM's Sampler, which does not run {device.name}; set that "
                "backend's own options with its `set_options`"
            )
        from qiskit_ibm_runtime import SamplerOptions

        if not _is_section(options):
            kind = type(options).__name__
            raise OptionError(f"`options` are a dictionary or `SamplerOptions`, not {kind}")
        try:
            # Read back, each value has the type in which the Sampler will use it.
            settings = cls(_chosen(SamplerOptions(**_chosen(options))))
        except (TypeError, ValueError) as error:
            raise OptionError(f"the Sampler does not take these `options`: {error}") from error
        if settings.get("execution.meas_type") not in (None, "classified"):
            raise OptionError("a board is read from bits; leave out `execution.meas_type`")
        return settings

    def get(self, name: str) -> Any:
        """An option such as `execution.rep_delay`, or `None` if it was not set."""
        return dict(_flat(self.chosen)).get(name)

    def over(self, earlier: Settings) -> Settings:
        return Settings(_merged(earlier.chosen, self.chosen))

    @property
    def time_limit(self) -> int | None:
        """The seconds of processor time after which IBM cancels the job."""
        limits = map(self.get, ["max_execution_time", "environment.max_execution_time"])
        return next((limit for limit in limits if limit is not None), None)

    @property
    def twirled_shots(self) -> int | None:
        """The shots, if the options of twirling leave no choice."""
        count, each = self._split
        return count * each if self._is_twirled and count and each else None

    def twirling_for(self, shots: int) -> Tree:
        """A split into randomizations of exactly so many shots. The Sampler would round them up."""
        if not self._is_twirled:
            return {}
        count, each = self._split
        if count is None and each is None:
            usual = math.ceil(shots / max(_LEAST_SHOTS_EACH, math.ceil(shots / _RANDOMIZATIONS)))
            near = sorted(range(math.ceil(usual / 2), 2 * usual + 1), key=lambda n: abs(n - usual))
            count = next((it for it in near if shots % it == 0), usual)
        count = count or math.ceil(shots / each)
        each = each or math.ceil(shots / count)
        if count * each != shots:
            raise OptionError(
                f"twirling would run {count:,} randomizations of {each:,} shots, and not the "
                f"{shots:,} shots of the plan; give `shots={count * each}`, or a "
                f"`num_randomizations` and `shots_per_randomization` whose product is {shots:,}"
            )
        return {"num_randomizations": count, "shots_per_randomization": each}

    def for_job(self, device: Device, shots: int, seed: int | None) -> Tree:
        """All that the Sampler is told."""
        # Without `skip_reset_qubits`, every qubit that the circuit leaves alone is pulsed too.
        defaults = {"dynamical_decoupling": {"enable": device.is_remote, "skip_reset_qubits": True}}
        fixed = {"default_shots": shots, "twirling": self.twirling_for(shots)}
        if seed is not None and not device.is_remote:
            if self.get("simulator.seed_simulator") not in (None, seed):
                raise OptionError("`seed` and `simulator.seed_simulator` differ; give one of them")
            fixed["simulator"] = {"seed_simulator": seed}
        return _merged(_merged(defaults, self.chosen), fixed)

    def without_effect(self, device: Device) -> list[str]:
        """The options that are for another kind of backend, or for something that is left off."""
        names = [name for name, value in _flat(self.chosen) if value is not None]
        unused: tuple[str, ...] = _LOCAL_ONLY if device.is_remote else _REMOTE_ONLY
        if not (device.is_remote or "dynamical_decoupling.enable" in names):
            unused += ("dynamical_decoupling.",)
        if not any(name.startswith("twirling.enable_") for name in names):
            unused += ("twirling.",)
        return [name for name in names if name.startswith(unused)]

    @property
    def _is_twirled(self) -> bool:
        return bool(self.get("twirling.enable_gates") or self.get("twirling.enable_measure"))

    @property
    def _split(self) -> list[Any]:
        """The randomizations and the shots of each, with `None` for "auto"."""
        names = ["twirling.num_randomizations", "twirling.shots_per_randomization"]
        return [None if it == "auto" else it for it in map(self.get, names)]


def _is_section(value: Any) -> bool:
    """The runtime's options are pydantic models, and those of its older Sampler dataclasses."""
    is_object = hasattr(value, "model_fields_set") or dataclasses.is_dataclass(value)
    return isinstance(value, Mapping) or (is_object and not isinstance(value, type))


def _chosen(section: Any) -> Tree:
    if isinstance(section, Mapping):
        return {name: _chosen(it) if _is_section(it) else it for name, it in section.items()}
    # An object notes what was assigned to it, but not what was changed within a field.
    assigned, defaults, chosen = getattr(section, "model_fields_set", ()), type(section)(), {}
    for name, value in vars(section).items():
        if _is_section(value):
            if inner := _chosen(value):
                chosen[name] = inner
        elif name in assigned or value != getattr(defaults, name):
            chosen[name] = value
    return chosen


def _merged(under: Tree, over: Tree) -> Tree:
    merged = {**under, **over}
    for name in under.keys() & over.keys():
        if isinstance(under[name], dict) and isinstance(over[name], dict):
            merged[name] = _merged(under[name], over[name])
    return merged


def _flat(tree: Tree, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
