"""Naming a combiner's fault. Each cause has an experiment, and is named only if that shows it."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import chain, groupby
from math import inf
from typing import Any

from ...errors import FunctionError, WrongType
from ...job import Pair, pass_through
from ...records.copies import hashable
from .. import combiner
from ..answers import differences, gaps
from ..forms import form, unordered
from ..made_up import by_value
from ..reducers import with_a_key_after
from ..replay import Outcome, agree, pairs, reduced, replay
from ..tester import Tester
from ..trial import Failure
from .settings import as_the_mapper_cuts

Records = list[Pair]
Step = Callable[[Records], Records]

MANY = 2000


def combiner_causes(tester: Tester, failure: Failure) -> list[str]:
    """The main cause, and any other that is shown."""
    if isinstance(failure.got, WrongType):
        return ["CHANGES_TYPE"]
    if isinstance(failure.expected, FunctionError):
        return ["FAILS" if isinstance(failure.got, FunctionError) else "NEEDS_COMBINER"]
    case = _Case(tester, failure)
    for cause, experiment in EXPERIMENTS.items():
        if _shows(experiment, case):
            is_also_own_output = cause == "RAW_VALUES" and _shows(_Case.changes_own_output, case)
            return [cause, "OWN_OUTPUT"] if is_also_own_output else [cause]
    return []


def _shows(experiment: Callable[["_Case"], bool], case: "_Case") -> bool:
    with suppress(FunctionError):
        return experiment(case)
    return False


class _Case:
    """`parts` is the failure's map output, spill by spill.

    So small a case may agree with anything by chance, so an experiment is repeated on `probe`: parts of
    unequal size, with several of one key's values from the sample.
    """

    def __init__(self, tester: Tester, failure: Failure) -> None:
        self.job, self.tester, self.failure, sample = tester.job, tester, failure, tester.sample
        plain = failure.trial.run(tester.plain, trace=True)
        self.parts = [pairs(plain, part.ids) for task in plain.spills for s in task for part in s.segments]
        self.records = [*chain(*self.parts)]
        self.varied = max(by_value(chain(self.records, *sample.records.values())), key=len)[:4]
        self.probe = [self.varied[:1] * 3 + self.varied[1:], self.varied[-1:]]
        self._outcomes: dict[str, Outcome] = {}

    def combine(self, records: Records) -> Records:
        """One run of the combiner. Its output comes back sorted."""
        job = self.job.replace(reducer=pass_through, grouping=None)
        return self._once(f"combine {records}", lambda: replay(job, [reversed(records)]))

    def reduce(self, records: Records) -> Records:
        return self._once(f"reduce {records}", lambda: reduced(self.job, records))

    def _once(self, name: str, run: Callable[[], Outcome]) -> Records:
        if name not in self._outcomes:
            self._outcomes[name] = run()
        if isinstance(outcome := self._outcomes[name], FunctionError):
            raise outcome
        return outcome

    def is_right(self, step: Step, parts: list[Records], then: Step = list) -> bool:
        """Whether the answer survives `step` on each part, in place of the combiner."""
        with suppress(FunctionError):
            return agree(self.reduce(then([*chain(*map(step, parts))])), self.reduce([*chain(*parts)]))
        return False

    def is_fixed_by(self, step: Step) -> bool:
        return not self.is_right(self.combine, self.parts) and self.is_right(step, self.parts)

    @cached_property
    def is_right_when_whole(self) -> bool:
        return all(self.is_right(self.combine, [[*chain(*parts)]]) for parts in (self.parts, self.probe))

    @cached_property
    def ignores_size(self) -> bool:
        few, many = (self.combine(self.varied[:1] * copies) for copies in (2, MANY))
        return bool(few) and agree(few, many, MANY)

    def fails_on_map_output(self) -> bool:
        try:
            return not [*map(self.combine, self.parts)]
        except FunctionError as error:
            return error.role == "combiner" == getattr(self.failure.got, "role", "")

    def is_fixed_by_key_fields(self) -> bool:
        settings = as_the_mapper_cuts(self.job)
        return settings is not None and not self.tester.for_variant(settings.applied_to(self.job)).failure(
            self.failure.trial
        )

    def is_fixed_by_keeping_keys(self) -> bool:
        def keeping_keys(records: Records) -> Records:
            return [_under(group[0][0], pair) for group in _by_key(records) for pair in self.combine(group)]

        changes = any(_keys(self.combine(part)) - _keys(part) for part in self.parts)
        return changes and self.is_right(keeping_keys, self.parts)

    def is_fixed_by_a_later_key(self) -> bool:
        def followed(records: Records) -> Records:
            return [
                pair for pair in self.combine(with_a_key_after(records)) if _keys([pair]) <= _keys(records)
            ]

        forgets = not any(_keys(part[-1:]) <= _keys(self.combine(part)) for part in self.parts)
        return forgets and self.is_fixed_by(followed)

    def is_right_only_once(self) -> bool:
        once = self.is_right(self.combine, self.parts) and self.is_right(self.combine, self.probe)
        again: list[Step] = [self.combine, lambda records: self.combine(self.combine(records))]
        return once and not all(self.is_right(self.combine, self.parts, then) for then in again)

    def is_fixed_by_sorting(self) -> bool:
        trial = self.failure.trial
        given, made = (trial.keys_to_reducers(job) for job in (self.job.replace(combiner=None), self.job))
        return made != [key for key in given if key in made] and self.is_right(self.combine, self.parts)

    def changes_own_output(self) -> bool:
        once = self.combine(self.probe[0])
        return not agree(self.combine(once), once)

    def reducer_merges_nothing(self) -> bool:
        """It answers for each value by itself, or looks at only one, and the combiner does the merging."""
        one = self.varied[0]
        merged = self.combine(self.probe[0])
        other = next(
            (pair for pair in merged + self.varied if pair[0] == one[0] and not agree([pair], [one])), None
        )
        if other is None or self.is_right_when_whole:
            return False
        ways: list[Step] = [
            lambda group: [pair for record in group for pair in self.reduce([record])],
            lambda group: self.reduce(group[:1]),
            lambda group: self.reduce(group[-1:]),
        ]
        lopsided = [[one] + [other] * 200, [other] + [one] * 200]
        groups = lopsided + [group[::-1] for group in lopsided]
        return any(all(self.reduce(g) and agree(self.reduce(g), way(g)) for g in groups) for way in ways)

    def answer_follows_shares(self) -> bool:
        """The answer moves with how often each value comes, and the combiner's result does not."""
        if not (self.ignores_size and self.is_right_when_whole):
            return False
        a, b = self.varied[:1], self.varied[-1:]
        even, lopsided = a * 10 + b * 10, [a * MANY + b * 10, a * 10 + b * MANY]
        any_order = all(agree(self.reduce(group), self.reduce(group[::-1]), len(group)) for group in lopsided)
        return any_order and not all(agree(self.reduce(group), self.reduce(even)) for group in lopsided)

    def reducer_minds_order(self) -> bool:
        """By more than rounding, which also follows the order."""
        orders = self.records, self.records[::-1], self.records[1:] + self.records[:1]
        first, *others = (unordered(map(form, self.reduce(order))) for order in orders)
        noise = 1e-9 * max(
            (abs(n) for n in form(self.records).numbers if isinstance(n, float) and n == n), default=0
        )
        return any(one.shape != first.shape or max([0, *gaps(one, first)]) > noise for one in others)

    def is_fixed_by_passing_dropped_keys_on(self) -> bool:
        def passing_on(records: Records) -> Records:
            kept = _keys(combined := self.combine(records))
            return combined + [record for record in records if hashable(record[0]) not in kept]

        return self.is_fixed_by(passing_on)

    def is_fixed_by_restoring_the_count(self) -> bool:
        """Zeros add nothing to a sum, so they only make up the number of values."""

        def padded(records: Records) -> Records:
            combined = self.combine(records)
            missing = _counts(records) - _counts(combined)
            models = {hashable(key): (key, _zero(value)) for key, value in combined}
            return combined + [models[key] for key in missing.elements() if key in models]

        return not self.ignores_size and self.is_fixed_by(padded) and self.is_right(padded, self.probe)

    def is_fixed_by_other_company(self) -> bool:
        """A key's result alone is not its result among the other keys, and one of the two is right."""

        def each_alone(records: Records) -> Records:
            return [pair for group in _by_key(records) for pair in self.combine(group)]

        together = sorted(self.records, key=lambda record: repr(record[0]))
        differs = not agree(each_alone(together), self.combine(together))
        return differs and (self.is_fixed_by(each_alone) or self.is_right(self.combine, [together]))

    def rounds(self) -> bool:
        """Each value by itself comes back rounded, and all to the same number of digits."""
        records = self.records[:2] + self.varied
        before = form(records, any_order=False).numbers
        after = form([pair for record in records for pair in self.combine([record])], any_order=False).numbers
        rounded = ([round(n, digits) if isinstance(n, float) else n for n in before] for digits in range(7))
        return before != after and list(after) in rounded and any(a != b != 0 for a, b in zip(before, after))

    def caps(self) -> bool:
        many = self.records * 2
        most = self.combine(many)
        stops_growing = _counts(most) == Counter(_keys(many)) and agree(most, self.combine(many * 2))
        once, twice = (form(self.combine(self.varied[:1] * copies), False).numbers for copies in (1, 2))
        grows_at_first = len(once) < len(twice) or any(abs(a) < abs(b) < inf for a, b in zip(once, twice))
        return stops_growing and grows_at_first and not agree(self.reduce(many), self.reduce(many * 2))

    def is_fixed_by_the_reducer(self) -> bool:
        if self.job.reducer in (None, self.job.combiner):
            return False
        tester = self.tester.for_variant(self.job.replace(combiner=self.job.reducer))
        if tester.failure(self.failure.trial) or not tester.coverage.trials:
            return False
        return not tester.first_failure(combiner.TRIALS)

    def changes_a_value_on_every_pass(self) -> bool:
        passes = [self.combine(self.probe[0])]
        for _ in range(2):
            passes.append(self.combine(passes[-1]))
        return all(len(one) == 1 for one in passes) and all(map(differences, passes, passes[1:]))

    def only_selects(self) -> bool:
        def left_out(records: Records) -> bool:
            return Counter(map(hashable, self.combine(records))) < Counter(map(hashable, records))

        invents = any(
            {*map(hashable, self.combine(p))} - {*map(hashable, p)} for p in self.parts + self.probe
        )
        return len(self.varied) > 1 and not invents and any(map(left_out, self.parts))

    def is_wrong_only_in_parts(self) -> bool:
        return self.is_right_when_whole and not self.is_right(self.combine, self.parts)


EXPERIMENTS: dict[str, Callable[[_Case], bool]] = {
    "FAILS": _Case.fails_on_map_output,
    "LOSES_KEY_FIELD": _Case.is_fixed_by_key_fields,
    "CHANGES_KEY": _Case.is_fixed_by_keeping_keys,
    "FORGETS_LAST_KEY": _Case.is_fixed_by_a_later_key,
    "OWN_OUTPUT": _Case.is_right_only_once,
    "KEY_ORDER": _Case.is_fixed_by_sorting,
    "NEEDS_COMBINER": _Case.reducer_merges_nothing,
    "GROUP_SIZE": _Case.answer_follows_shares,
    "VALUE_ORDER": _Case.reducer_minds_order,
    "DROPS_RECORDS": _Case.is_fixed_by_passing_dropped_keys_on,
    "RAW_VALUES": _Case.is_fixed_by_restoring_the_count,
    "LOOKS_ACROSS_KEYS": _Case.is_fixed_by_other_company,
    "DROPS_DETAIL": lambda case: case.rounds() or case.caps(),
    "UNLIKE_REDUCER": _Case.is_fixed_by_the_reducer,
    "REPEATS_STEP": _Case.changes_a_value_on_every_pass,
    "LEAVES_OUT_VALUES": _Case.only_selects,
    "PARTS_DO_NOT_MERGE": _Case.is_wrong_only_in_parts,
}
"""Where several would come out true, the more particular stands first."""


def _counts(records: Iterable[Pair]) -> Counter[Any]:
    return Counter(hashable(key) for key, _ in records)


def _keys(records: Iterable[Pair]) -> set[Any]:
    return set(_counts(records))


def _by_key(records: Records) -> list[Records]:
    return [list(group) for _, group in groupby(records, key=lambda pair: hashable(pair[0]))]


def _under(key: Any, pair: Pair) -> Pair:
    """A script that prints "the 3" with no tab has put its value in the key."""
    has_no_value = isinstance(key, str) and pair[1] == "" and pair[0].startswith(key)
    return key, pair[0][len(key) + 1 :].strip() if has_no_value else pair[1]


def _zero(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_zero, value))
    if isinstance(value, str):
        return "0" if form(value).numbers else value
    return type(value)() if isinstance(value, int | float | list | set | dict) else value
