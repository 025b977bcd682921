"""The result of a job, and what it shows."""

from __future__ import annotations

import html

from . import significance
from .outcomes import Outcomes
from .planning import Plan


class Run(Outcomes):
    """The outcomes of a job, most frequent first. It prints as a summary."""

    job_id: str
    plan: Plan | None = None
    """What was submitted. `None` for a job that was fetched."""
    guess: float | None = None
    """The share of solutions that the preparation alone gives. qcage 0.1's jobs do not say."""
    _floor: float | None = None
    """The share of solutions among random bits, if the circuit has no iteration."""

    @property
    def shots(self) -> int:
        return round(sum(outcome.count for outcome in self))

    @property
    def hits(self) -> int:
        """The shots that are solutions."""
        return round(sum(outcome.count for outcome in self if outcome.valid))

    @property
    def stands_out(self) -> bool | None:
        """Whether the preparation alone would give so many hits less than once in 1,000 runs."""
        if self.guess is None:
            return None
        return significance.stands_out(self.hits, self.shots, self.guess)

    def _summary(self) -> str:
        share = f"{self.hits / max(self.shots, 1):.2g}"
        if self.plan is not None and self.plan.expected is not None:
            share += f"; the forecast was {self.plan.expected:.2g}"
        lines = [f"{self.hits:,} of {self.shots:,} shots are solutions ({share}).", self._verdict()]
        best = next((outcome for outcome in self if outcome.valid), None)
        if best is not None:
            if best.count < self[0].count:
                lines.append("The most frequent outcome is no solution. This one is:")
            lines.append(str(best.board).rstrip())
            if best.objective is not None:
                lines.append(f"Its objective is {best.objective}.")
        return "\n".join(lines)

    def _verdict(self) -> str:
        if self.guess is None:
            return "The job does not say what the preparation alone would give."
        if self._floor is not None and self._floor < self.guess:
            is_clear = significance.stands_out(self.hits, self.shots, self._floor)
            beats = "beats" if is_clear else "does not beat"
            return (
                f"The circuit is the preparation alone, which gives {self.guess:.2g} without "
                f"noise. This run {beats} the {self._floor:.2g} of random bits."
            )
        if self.guess >= 1:
            return "No search was needed: the preparation alone gives a solution."
        verdict = "That stands out" if self.stands_out else "Nothing stands out"
        return f"{verdict}: the preparation alone would give {self.guess:.2g}."

    def __repr__(self) -> str:
        return self._summary()

    def __str__(self) -> str:
        return self._summary()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._summary())}</pre>{self._repr_svg_() or ''}"
