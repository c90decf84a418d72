"""The sentences of a verdict that are no fault: what was tried, and notes."""

from ...wording import amount
from .search import Search
from .trials import Coverage
from .verdict import Finding


def what_was_tried(coverage: Coverage) -> str:
    if not coverage.trials:
        return "No trial could be judged."
    most = [amount(coverage.records, "record"), amount(coverage.map_tasks, "map task")]
    ways = [f"up to {_listed([*most, amount(coverage.reducers, 'reducer')])}"]
    if "value order" in coverage.aspects:
        ways.append("values in other orders")
    if len(coverage.times_combined) > 1:
        ways.append(f"records combined {_listed(list(map(str, sorted(coverage.times_combined))))} times")
    lines = "your lines" if coverage.is_whole else "a sample of your lines"
    return (
        f"The answer was the same in {amount(coverage.trials, 'trial')} on {lines}: {'; '.join(ways)}. "
        "Other data might still break it."
    )


def as_note(finding: Finding, is_allowed: bool) -> str:
    case, cause = finding.counterexample, finding.causes[0]
    change = case.answers[0] if case.wrong else f"the {getattr(case.error, 'role', 'job')} fails"
    if is_allowed:
        rest = " Nothing else could be judged." if finding.aspect == "repeats" else ""
        return f"You allow {finding.aspect} to move the answer, and it does: {change}.{rest}"
    if finding.aspect != "reducers":
        return f"{cause.headline}: {change}."
    return f"Keep to one reducer. {cause.headline}. With {case.config.reducers}: {change}."


def notes_on(search: Search) -> list[str]:
    """In one line, so that a pass stays short."""
    notes, is_finished = sorted(search.coverage.notes), not (search.stopped_by or search.found)
    if is_finished and "splits" in search.aspects and "splits" not in search.coverage.aspects:
        notes.insert(0, "Splits were not tried: no file has enough lines to cut, or all are gzipped.")
    return [" ".join(notes)] if notes else []


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
