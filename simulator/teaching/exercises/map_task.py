"""Marks the six steps of lesson 4's map task, by comparing each with what the engine does."""

import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, wraps
from itertools import groupby, islice, product
from operator import itemgetter, length_hint
from typing import Any, NamedTuple

from ...config import Config
from ...job import Job, Pair, pass_through
from ...simulation import simulate
from ...trace.events import Combine
from ...usercode.reach import names_in
from ...wording import amount, brief
from ..examples import FABLE, at_least_three, count, total, words
from ..feedback import Mistake, as_code
from .own_code import call, own_lines, written

STEPS = "fill", "sort", "combine", "spill", "merge", "map task"
COMBINERS = {
    total: "",
    count: "count is lesson 1's buggy combiner. Your code must let it go wrong just as Hadoop does.",
    at_least_three: "at_least_three is a combiner that emits a key's sum, or nothing if that is under 3.",
}
SHORT_TEXTS = "the cat the", "the the the cat", "the the cat the dog", "cat car cat The"
INPUTS = *product(SHORT_TEXTS, (96, 128)), *product([FABLE], (96, 192, 320, 512)), (FABLE * 2, 256)
"""Each is a text and a buffer size at which the engine spills it in even batches."""


class Case(NamedTuple):
    """What a step is given in the engine, what it makes, and how it calls the combiner."""

    step: str
    arguments: tuple[Any, ...]
    right: list[Any]
    combiner: Any = None
    in_spills: Sequence[Combine] = ()
    in_merge: Sequence[Combine] = ()
    spills: int = 0


def marker(step: str) -> Callable[[Any], str]:
    def mark(function: Any) -> str:
        try:
            _require_right(step, function)
        except Mistake:
            _require_earlier_steps(step, function)
            raise
        return "It agrees with the simulator, for every buffer and combiner that was tried."

    return mark


def _require_earlier_steps(step: str, function: Any) -> None:
    """A step cannot be right while an earlier one that it calls is not."""
    if not inspect.isfunction(function):
        return
    variables = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
    named = {*names_in(function.__code__)[0], *function.__code__.co_freevars}
    for number, name in enumerate(STEPS[: STEPS.index(step)], 1):
        if name in named and inspect.isfunction(earlier := variables.get(name)):
            _require_earlier_steps(name, earlier)
            try:
                _require_right(name, earlier)
            except Mistake:
                problem = f"Finish step {number} first. This step needs your {name}, which is not right yet."
                raise Mistake(problem, "Then run that cell and this one again.") from None


def _require_right(step: str, function: Any) -> None:
    for case in (case for case in _cases() if case.step == step):
        calls: list[Pair] = []
        arguments = [_watched(a, calls, function) if a is case.combiner else a for a in case.arguments]
        got = call(function, *arguments)
        with suppress(TypeError, LookupError):  # It is not a list of records.
            if _comparable(step, got) == _comparable(step, case.right):
                continue
        sentence, place = _fault_of_shape(case, got, function) or _fault_of_combining(case, calls)
        shown = written(function, *arguments), f"gives       {got}", f"should give {case.right}"
        quoted = own_lines(function, matching=place)
        raise Mistake(sentence, as_code(*shown), COMBINERS.get(case.combiner, ""), quoted)


def _watched(combiner: Any, calls: list[Pair], caller: Any) -> Any:
    """The same combiner. It notes its calls, and does not itself fail on a student's mistake."""

    @wraps(combiner)
    def watched(key: Any, values: Any) -> Any:
        if not isinstance(values, list | tuple) or not all(isinstance(value, int) for value in values):
            problem = f"The combiner needs a list of the values of {key!r} alone, such as [1, 1]."
            quoted = own_lines(caller, matching="values")
            raise Mistake(f"{problem} Your code gives it {brief(values)}.", quoted)
        calls.append((key, list(values)))
        return combiner(key, values)

    return watched


def _comparable(step: str, result: Any) -> Any:
    if step == "fill":
        return [list(batch) for batch in result]
    return [sorted(map(tuple, group)) for _, group in groupby(result, itemgetter(0))]  # Any value order.


def _fault_of_shape(case: Case, got: Any, function: Any) -> tuple[str, str] | None:
    """The first thing that is wrong with the result itself, and a pattern for the lines to quote."""
    source = own_lines(function, matching=".")
    if got is None and ".sort(" in source:
        return "Your function returns None, as a list's .sort() does. sorted() returns a list.", "sort"
    if not isinstance(got, list | tuple):
        return f"Your function returns {brief(got)}, but it must return a list.", "return"
    if case.step == "fill":
        sizes, right = ([length_hint(batch) for batch in batches] for batches in (got, case.right))
        if sizes != right:
            return f"The sizes of your batches are {sizes}, but they should be {right}.", "start"
        return "Your batches must hold the records as they came: each once, and in their order.", "start"
    for item in got:
        if not (isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[0], str)):
            problem = f"Your list holds {brief(item)} where it should hold a record, such as ('the', 1)."
            if ".append(" in source:
                problem += " To add several records to a list, use its extend, and not its append."
            return problem, "append|extend|groupby"
    if (keys := [key for key, _ in got]) != sorted(keys):
        return "Your records are not sorted by their keys.", "."
    if case.step == "sort":
        return "Sorting must keep every record as it is, repeated ones too.", "."
    return None


def _fault_of_combining(case: Case, calls: list[Pair]) -> tuple[str, str]:
    """How the student's calls of the combiner differ from Hadoop's, and a pattern for the lines to quote."""
    made = Counter((str(key), *sorted(values)) for key, values in calls)
    in_spills = Counter((one.key, *sorted(one.values)) for one in case.in_spills)
    in_merge = Counter((one.key, *sorted(one.values)) for one in case.in_merge)
    if case.step == "map task" and in_spills - made:
        return "Your map task does not run the combiner on each batch. Turn each batch into a spill.", "batch"
    again, spills = sum(len(values) for _, *values in (made - in_spills).elements()), case.spills
    if in_merge and not again:
        return f"With {spills} spills, Hadoop runs the combiner again, but your code does not.", "if |combine"
    if spills and not in_merge and again == len(case.right):
        rule = f"With {amount(spills, 'spill')}, Hadoop does not run the combiner again"
        return f"{rule}, but your code does.", "if |combine"
    if not calls:
        return "Your code never calls the combiner that it is given.", "."
    if not spills and len(calls) > len(in_spills):
        problem = "Your code calls the combiner more than once for one key."
        advice = " Sort before you combine, so that a key's records are side by side."
        return problem + advice * (case.step == "spill"), "group|combine"
    if made != in_spills + in_merge:
        return f"Your code does not give the combiner each key with its values. It gives {calls}.", "values"
    return "Your code calls the combiner rightly, but does not return just the records that it emits.", "."


@cache
def _cases() -> list[Case]:
    """The shortest come first, so that a student is shown the shortest that goes wrong."""
    cases = []
    for combiner, (text, buffer_bytes) in product(COMBINERS, INPUTS):
        run = simulate(Job(words, pass_through, combiner), text, Config(buffer_bytes=buffer_bytes))
        records, size = [(word, 1) for word in text.split()], run.spills[0][0].input_records
        unspilled, batches, files = iter(records), [], []
        for spill in run.spills[0]:
            calls = [one for one in run.combines if one.spill == spill.spill]
            in_order = [(one.key, value) for one in calls for value in one.values]
            batches.append(list(islice(unspilled, spill.input_records)))
            files.append([record for one in calls for record in one.output])
            cases.append(Case("sort", (batches[-1],), in_order))
            cases.append(Case("combine", (in_order, combiner), files[-1], combiner, calls))
            cases.append(Case("spill", (batches[-1], combiner), files[-1], combiner, calls))
        in_spills, in_merge = ([c for c in run.combines if c.phase == phase] for phase in ("spill", "merge"))
        if merged := [(one.key, value) for one in in_merge for value in one.values]:
            cases.append(Case("combine", (merged, combiner), run.output, combiner, in_merge))
        whole = text.splitlines(), words, combiner, size
        cases.append(Case("fill", (records, size), batches))
        cases.append(Case("merge", (files, combiner), run.output, combiner, (), in_merge, len(files)))
        cases.append(Case("map task", whole, run.output, combiner, in_spills, in_merge, len(files)))
    return sorted(cases, key=lambda case: (case.combiner is not total, len(written(str, *case.arguments))))
