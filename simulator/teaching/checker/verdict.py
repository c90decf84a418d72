"""What the checker hands back, and how it is shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...views import html, theme
from .causes import Cause
from .counterexample import Counterexample
from .trials import Aspect


@dataclass(frozen=True, repr=False)
class Finding:
    aspect: Aspect
    causes: Sequence[Cause]
    """The main one first."""
    counterexample: Counterexample

    @property
    def cause(self) -> str:
        return f"{self.causes[0].headline}. {self.reason}"

    @property
    def reason(self) -> str:
        return self.causes[0].reason + "".join(f" Also, {c.headline.lower()}." for c in self.causes[1:])

    @property
    def fix(self) -> str:
        return self.causes[0].fix

    def __repr__(self) -> str:
        return self.as_text()

    def as_text(self, command: str = "") -> str:
        case = self.counterexample.as_text(command)
        return f"{self.aspect.capitalize()}: {self.reason}\n{case}\nTo fix it: {self.fix}"

    def _repr_html_(self) -> str:
        lead = html.paragraph(self.reason, f"{self.aspect.capitalize()}:")
        return lead + self.counterexample.as_html() + html.paragraph(self.fix, "To fix it:")


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if no fault was found."""

    findings: Sequence[Finding]
    tried: str
    notes: Sequence[str] = ()
    stopped_by: str = ""
    """What cut the search short, if anything did."""

    @property
    def ok(self) -> bool:
        return not self.findings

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
        parts = [finding._repr_html_() for finding in self.findings]
        if any(not finding.counterexample.error for finding in self.findings):
            watch = "To watch a case in the player, show verdict.findings[0].counterexample.run"
            parts[-1] += html.paragraph(watch)
        colour = theme.WRONG if self.findings else theme.PLAIN if self.cut_short else theme.RIGHT
        closing = map(html.paragraph, self._closing)
        return html.panel(self._headline, "<hr>".join(parts), *closing, colour=colour)

    @property
    def _headline(self) -> str:
        if self.findings:
            return " ".join(["Not safe.", *(f"{finding.causes[0].headline}." for finding in self.findings)])
        return "No fault found so far, but the check is unfinished." if self.cut_short else "No fault found."

    @property
    def _closing(self) -> list[str]:
        lines = [self.tried] if self.ok else []
        if self.cut_short:
            lines.append(f"The check was cut short by {self.stopped_by}, so some trials were left out.")
        return lines + [f"Note: {note}" for note in self.notes]
