"""What the checker hands back, and how it is shown."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...chain import step_name
from ...files.saving import save
from ...trials.trial import Aspect
from ...views import html, theme
from ...views.embedding import page
from .causes import Cause
from .counterexample import Counterexample


@dataclass(frozen=True, repr=False)
class Finding:
    """One fault that a check found.

    Attributes:
        aspect: What a cluster may change to show the fault, such as `"splits"` or `"combiner"`.
        cause: What is wrong, in words.
        causes: The same as members of `simulator.teaching.checker.Cause`, with the main one first.
        fix: What to do about it.
        counterexample: A small case that shows it.
        step: In a chain of jobs, the number of the step that has the fault, from 0.

    Examples:
        >>> from simulator import Job, check_job
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> verdict = check_job(Job(words, total, combiner=count), FABLE)
        >>> verdict.findings[0].aspect, verdict.findings[0].step
        ('combiner', 0)
    """

    aspect: Aspect
    causes: Sequence[Cause]
    counterexample: Counterexample
    options: str = ""
    """Options of a Streaming command, with which the job was checked again and passed."""
    step: int = 0
    steps: int = 1
    """How many steps the chain has."""

    @property
    def cause(self) -> str:
        return f"{self.causes[0].headline}. {self.reason}"

    @property
    def reason(self) -> str:
        sentences = [self.causes[0].reason, *(f"Also, {c.headline.lower()}." for c in self.causes[1:])]
        if left := self.counterexample.left_behind:
            writer = "{} task {}".format(*left.writers[0]) if left.writers else "an earlier step"
            kind = "file" if left.is_file else "variable"
            sentences.append(f"Here {writer} fills the {kind} `{left.name}`, and another task needs it.")
        return " ".join(sentences)

    @property
    def fix(self) -> str:
        if not self.options:
            return self.causes[0].fix
        tried = f"The job passed a quick check with these options added: {self.options}"
        where = "The -D options must come first in the command. Check again if you add reducers."
        return f"{tried}\n{where}\nOr change the scripts. {self.causes[0].fix}"

    @property
    def _title(self) -> str:
        title = f"{step_name(self.step, self.steps)}, {self.aspect}" if self.steps > 1 else self.aspect
        return f"{title.capitalize()}:"

    def __repr__(self) -> str:
        return self.as_text()

    def as_text(self, command: str = "") -> str:
        case = self.counterexample.as_text(command)
        return f"{self._title} {self.reason}\n{case}\nTo fix it: {self.fix}"

    def _repr_html_(self, in_player: bool = True) -> str:
        lead = html.paragraph(self.reason, self._title)
        return lead + self.counterexample.as_html(in_player) + html.paragraph(self.fix, "To fix it:")


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check_job` returns. It is true if the check finished and found no fault.

    Print it to read it. As the last line of a notebook's cell, it also plays its first finding's case.
    Its `cause`, `causes`, `fix` and `counterexample` are those of its first finding.

    Attributes:
        ok: The same as `bool(verdict)`.
        findings: A `Finding` for each aspect that has a fault.
        notes: What is no fault, but is worth knowing.
        tried: What the trials covered, in words.
        cut_short: Whether `seconds=` or an interrupt stopped the check.

    Examples:
        >>> from simulator import Job, check_job
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> verdict = check_job(Job(words, total, combiner=count), FABLE)
        >>> verdict.ok, len(verdict.findings)
        (False, 1)
    """

    findings: Sequence[Finding]
    tried: str
    notes: Sequence[str] = ()
    stopped_by: str = ""
    """What cut the search short, if anything did."""

    @property
    def ok(self) -> bool:
        return not (self.findings or self.cut_short)

    @property
    def cut_short(self) -> bool:
        return bool(self.stopped_by)

    @property
    def causes(self) -> Sequence[Cause]:
        """This and the next three are the first finding's."""
        return self.findings[0].causes if self.findings else ()

    @property
    def cause(self) -> str:
        return self.findings[0].cause if self.findings else ""

    @property
    def fix(self) -> str:
        return self.findings[0].fix if self.findings else ""

    @property
    def counterexample(self) -> Counterexample | None:
        return self.findings[0].counterexample if self.findings else None

    mend = fix

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.as_text()

    def as_text(self, command_for: Callable[[Counterexample], str] = lambda case: "") -> str:
        findings = (f"\n{one.as_text(command_for(one.counterexample))}" for one in self.findings)
        gap = [""] if self.findings and self._closing else []
        return "\n".join([self._headline, *findings, *gap, *self._closing])

    def _repr_html_(self) -> str:
        parts = [finding._repr_html_(in_player=not at) for at, finding in enumerate(self.findings)]
        colour = theme.WRONG if self.findings else theme.PLAIN if self.cut_short else theme.RIGHT
        closing = map(html.paragraph, self._closing)
        return html.panel(self._headline, "<hr>".join(parts), *closing, colour=colour)

    def to_html(self, path: str | os.PathLike[str]) -> None:
        """Save what a notebook shows to `path`, as one file that works offline."""
        save(path, page("Combiner Lab", self._repr_html_(), fills_window=False).encode(), ())

    @property
    def _headline(self) -> str:
        if self.findings:
            return " ".join(["Not safe.", *(f"{finding.causes[0].headline}." for finding in self.findings)])
        return "No fault found so far, but the check is unfinished." if self.cut_short else "No fault found."

    @property
    def _closing(self) -> list[str]:
        lines = [] if self.findings else [self.tried]
        if self.cut_short:
            lines.append(f"The check was cut short by {self.stopped_by}, so some trials were left out.")
        return lines + [f"Note: {note}" for note in self.notes]
