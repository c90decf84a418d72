"""Lines that the combiner's trials need and the input may lack. A finding says which it used."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any

from ..job import Job, Pair
from ..records.copies import hashable
from ..usercode.keys import group_of
from .replay import agree
from .sample import Sample, SampleLine, Text
from .sampling import MOST_LINES, emitted
from .tester import Tester

TOKEN = re.compile(r"\d+|[^\W\d]+")


def with_made_up_lines(tester: Tester) -> Sample:
    job, sample = tester.job, tester.sample
    if not sample.records:
        return sample
    most = tester.effort(1, 2, MOST_LINES) if job.is_streaming else MOST_LINES
    records = sample.records | dict(_fragments(job, sample, most))
    group = partial(group_of, job.grouping) if job.grouping else hashable
    if all(len(values) == 1 for values in by_value(chain(*sample.records.values()), group)):
        records |= dict(_variants(job, sample, most))
    return replace(sample, records=records)


def made_up_in(files: Iterable[Text], sample: Sample) -> list[str]:
    """The lines that the user's input does not have."""
    texts = dict.fromkeys(line.text for line in chain(*files))
    unseen = {text for text in texts if "\n" not in text} - {line.text for line in chain(*sample.given)}
    patterns = {text: re.compile(rb"^%s\r?$" % re.escape(text.encode()), re.MULTILINE) for text in unseen}
    return [t for t in texts if t in unseen and not any(patterns[t].search(f.data) for f in sample.source)]


def by_value(records: Iterable[Pair], group: Callable[[Any], Hashable] = hashable) -> list[list[Pair]]:
    """For each group of keys, one record for each of its values."""
    groups: defaultdict[Hashable, dict[Hashable, Pair]] = defaultdict(dict)
    for key, value in records:
        groups[group(key)].setdefault(hashable(value), (key, value))
    return [list(found.values()) for found in groups.values()]


def _fragments(job: Job, sample: Sample, most: int) -> Iterator[tuple[SampleLine, list[Pair]]]:
    """Words and pairs of words that emit just one of their line's records, for trials with a single key."""
    candidates = (
        (line._replace(text=text), whole)
        for line in sample.families[0][:3]
        if len(whole := sample.records[line]) > 1
        for words in [line.text.split(" ")]
        for text in dict.fromkeys([*words, *map(" ".join, pairwise(words))])
    )
    for fragment, whole in islice(candidates, most):
        found = emitted(job, [fragment])
        if len(found) == 1 and hashable(found[0]) in map(hashable, whole):
            yield fragment, found


def _variants(job: Job, sample: Sample, most: int) -> Iterator[tuple[SampleLine, list[Pair]]]:
    """Lines with one number or word changed, so that they give the same keys other values."""
    # A key that comes back with the same text, as an id does with its name, may always do so.
    lines = [line for lines in sample.given for line in lines if line in sample.records]
    keys = [hashable(key) for line in lines for key, _ in sample.records[line]]
    words_may_change = len(set(keys)) == len(keys)
    candidates = (
        (line._replace(text=text), records)
        for line, records in islice(sample.records.items(), 3)
        for text in _edits(line.text, words_may_change)
    )
    for variant, records in islice(candidates, most):
        found = emitted(job, [variant])
        if [key for key, _ in found] == [key for key, _ in records] and not agree(found, records):
            yield variant, found


def _edits(text: str, words_may_change: bool) -> Iterator[str]:
    """From the end, where the value mostly stands."""
    for token in reversed(list(islice(TOKEN.finditer(text), 8))):
        if token[0].isdecimal() and len(token[0]) < 20:
            number = int(token[0])
            others = [str(n).zfill(len(token[0])) for n in (number + 1, number // 2, 2 * number + 3)]
        else:
            others = [token[0] + "x", "z"] if words_may_change else []
        yield from (text[: token.start()] + other + text[token.end() :] for other in others)
