"""Which trials to run. They are planned by count, so that a job gets the same verdict on any machine.

Only the combiner's trials repeat a line or make one up. Other code may rightly count on what the lines
hold, such as one line for each customer.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, cycle, islice, product, zip_longest
from random import Random

from ...config import Config
from ...counters import MAP_OUTPUT_BYTES, MAP_OUTPUT_RECORDS, MATERIALIZED_BYTES
from ...job import Job
from ...records.copies import hashable
from ...run import Run
from ...trials.replay import reduced
from ...trials.sample import Sample, SampleLine, Text, emitted, some_of
from .trials import NEVER, NO_ROOM, Aspect, Trial

FEW_RECORDS, SMALL_RECORDS, LARGE_RECORDS, LARGEST_RECORDS = 60, 300, 4096, 65_536
MIXTURES, SELECTIONS = 50, 12
MOST_PROCESSES = 12


class Plan:
    """The most ordinary trials come first, since their failures convince most."""

    def __init__(self, job: Job, sample: Sample, config: Config, thorough: bool = True) -> None:
        self._job, self._sample, self._config = job, sample, config
        self._is_short = job.is_streaming or not thorough  # Starting processes is what a script costs.
        self._one, self._other = (sample.families[0] * 2)[:2]

    def trials(self, aspect: Aspect) -> Iterator[Trial]:
        if aspect == "combiner":
            yield from self._for_the_combiner()
            return
        base = Config(api=self._config.api, reducers=min(1, self._config.reducers))
        schedules = {"splits": self._splits, "value order": self._orders, "reducers": self._reducers}[aspect]
        few = 3 if aspect == "value order" else 1  # Another order starts only the reducer again.
        for number, files in enumerate(self._inputs(aspect)):
            for pieces, settings in islice(schedules(files), few if number and self._is_short else None):
                yield Trial(files, base.replace(**settings), aspect, pieces)

    def _inputs(self, aspect: Aspect) -> list[tuple[Text, ...]]:
        """The start of the input, more of it, some of its lines, and equally much of each file."""
        sample, random = self._sample, Random(0)
        start = sample.start(SMALL_RECORDS)
        inputs = [start, sample.start(LARGE_RECORDS)]
        selections = SELECTIONS if not self._is_short else 0 if aspect == "reducers" else 1
        inputs += [some_of(start, random) for _ in range(selections)]
        if aspect == "splits":  # Only the longest file is sure to be cut.
            inputs.append(tuple(lines[: max(3, min(map(len, start)))] for lines in start))
        if not self._is_short:
            inputs += [(tuple(family[:2]),) for family in sample.families[:SELECTIONS]]
        return list(dict.fromkeys(inputs))

    def _splits(self, files: tuple[Text, ...]) -> Iterator[tuple[int, dict[str, int]]]:
        for pieces in (2, 3) if self._is_short else (2, 3, FEW_RECORDS):
            yield pieces, {}

    def _orders(self, files: tuple[Text, ...]) -> Iterator[tuple[int, dict[str, int]]]:
        """A spill puts a key's newest value first, so other spills give other orders."""
        records = self._sample.records_in(files)
        if records <= 2 * SMALL_RECORDS:
            for factor in 1000, 2, 3:  # One pass keeps the input's order, and many passes mix it up.
                yield 1, {"buffer_bytes": NO_ROOM, "sort_factor": factor}
        for share in 3, 7:
            yield 1, {"buffer_bytes": self._sample.buffer_for(max(2, records / share))}
        # Between files, only the sizes of the map outputs decide the order. So it may take many tries.
        ways = product((2, 3, 5, 9), (2, 3, 4)) if len(files) > 1 and self._minds_order(files) else [(2, 2)]
        for pieces, factor in ways:
            yield pieces, {"sort_factor": factor, "reduce_memory_bytes": 3}

    def _minds_order(self, files: tuple[Text, ...]) -> bool:
        records = [record for lines in files for record in emitted(self._job, lines, reducers=0)]
        return repr(reduced(self._job, records)) != repr(reduced(self._job, records[::-1]))

    def _reducers(self, files: tuple[Text, ...]) -> Iterator[tuple[int, dict[str, int]]]:
        """A partitioner of the job's own may be written for its number of reducers and no other."""
        asked, is_all = self._config.reducers, self._sample.is_whole and files == self._sample.given
        numbers = []
        if asked > 1 and (is_all or asked <= 5 or (self._job.partitioner and not self._job.is_streaming)):
            numbers.append(asked)
        if asked == 1 or self._job.is_streaming or not self._job.partitioner:
            numbers += (2, 3) if self._is_short else (2, 3, 5)
        # A mapper that picks some records, as for a top N, emits more keys once its file is cut.
        for pieces, reducers in product((1, 2) if asked > 1 else (1,), numbers):
            yield pieces, {"reducers": reducers}

    def _for_the_combiner(self) -> Iterator[Trial]:
        sample = self._sample
        sizes = [SMALL_RECORDS, FEW_RECORDS, 15]
        if self._config.replace(api="new") != Config():
            sizes = [LARGE_RECORDS if self._is_short else LARGEST_RECORDS, *sizes]
        as_given = [Trial(sample.start(records), self._config) for records in sizes]
        yield next(filter(self._is_affordable, as_given), as_given[-1])
        stages = [self._mixtures(unusual=False), self._landmarks(), self._each_schedule()]
        stages.append(self._mixtures(unusual=True))
        if not self._is_short:
            yield from chain(*stages, self._ever_larger())
            return
        yield from self.most_telling()
        if not self._job.is_streaming:
            yield from islice(filter(None, chain.from_iterable(zip_longest(*stages))), MIXTURES)

    def most_telling(self) -> Iterator[Trial]:
        """Unequal parts, a second pass, many keys that meet in a merge, no pass at all, lopsided parts."""
        sample, one, other = self._sample, self._one, self._other
        yield Trial.of([one, one, other], [other])
        three_spills = sample.buffer_for(2 * len(sample.records[one]))
        yield Trial.of([one, one, other, one, other, other, one], buffer_bytes=three_spills)
        yield Trial.of(sample.records, sample.records)
        yield Trial.of([one, other], buffer_bytes=NO_ROOM, min_spills_for_combine=NEVER)
        for lines in [lines for lines in sample.given if lines[0].file != one.file][:1]:
            twin = one._replace(file=lines[0].file)  # The same line under another file's name.
            yield Trial.of([one], [twin], [twin], [one], [one], [twin])
        lopsided = self._lopsided(3000)
        yield next(lopsided)
        if len({hashable(value) for _, value in chain(*sample.records.values())}) > 1:
            yield next(self._landmarks())  # These three can show more only where values differ.
            yield Trial.of(islice(cycle(sample.families[0]), 6), buffer_bytes=three_spills)
            yield next(lopsided)

    def _is_affordable(self, trial: Trial) -> bool:
        return not self._job.is_streaming or trial.processes(self._sample) <= MOST_PROCESSES

    def _landmarks(self) -> Iterator[Trial]:
        """One key's records in another order, in lopsided parts, and combined 2, 3 and 0 times."""
        sample, one, other = self._sample, self._one, self._other
        # A reducer merges the smallest map output first, and combining changes which one that is.
        strangers = [family[0] for family in sample.families[1:3]]
        for copies in 3, 4, 6:
            yield Trial.of([one, *strangers], [other] * copies)
        for copies in 30, 300:  # As in `_lopsided`, with more of the key's values.
            for line in sample.families[0][:4]:
                many = sample.repeated([line], copies)
                yield Trial.of(many, sample.families[0][:8])
                yield Trial.of(many + sample.families[0][:8])
        several, small = [one, one, other, one, other, other, one, one], sample.buffer_for(2)
        for lines in [one] * 8, several:
            yield Trial.of(lines, buffer_bytes=small)
        keys = len({hashable(key) for line in (one, other) for key, _ in sample.records[line]})
        for slack in 8, 16, 32, 64:  # The shuffle combines only map outputs of a middling size.
            memory = slack * keys * (sample.record_bytes + 4)
            yield Trial.of(*[several] * 8, buffer_bytes=small, api="old", reduce_memory_bytes=memory)
        yield Trial.of([one, other], buffer_bytes=NO_ROOM, min_spills_for_combine=NEVER)

    def _lopsided(self, records: int) -> Iterator[Trial]:
        """A quantile goes wrong only when one value far outnumbers the others."""
        for common, rare in (self._one, self._other), (self._other, self._one):
            yield Trial.of(self._sample.repeated([common], records), [rare])

    def _each_schedule(self) -> Iterator[Trial]:
        """Every line gets its turn here, alone and in company."""
        files = self._sample.start(SMALL_RECORDS)
        lines = list(chain(*files))
        yield Trial.of(*([line] for line in lines[:50]), lines)
        yield Trial.of(lines * 2, lines[::-1], reducers=2)
        for records in 1, 3, 10:
            yield Trial.of(*files, buffer_bytes=self._sample.buffer_for(records))

    def _mixtures(self, unusual: bool) -> Iterator[Trial]:
        """A few lines, repeated and dealt out to map tasks: at the default settings, or at `unusual` ones."""
        random, sample = Random(unusual), self._sample
        records = 0.0
        for number in range(MIXTURES):
            lines = random.choice(sample.families[: 1 + number // 4])[: 2 + number // 2]
            if number % 3 == 2:
                lines = lines + random.choices(list(sample.records), k=len(lines) + 1)
            lengths = [1, 1, 2, 3, 4, 7]
            tasks = random.choice([1, 2, 3, 5] if unusual else [2, 2, 3])
            files = tuple(tuple(random.choices(lines, k=random.choice(lengths))) for _ in range(tasks))
            yield Trial(files, self._unusual_config(random) if unusual else Config())
            records += sample.records_in(files)
            if records > (LARGE_RECORDS // 4 if unusual else 4 * LARGE_RECORDS):  # Spills cost the most.
                return

    def _unusual_config(self, random: Random) -> Config:
        config = Config(
            buffer_bytes=random.choice([NO_ROOM, *map(self._sample.buffer_for, [0.8, 1, 2, 3, 5])]),
            min_spills_for_combine=random.choice([3, 3, 2, NEVER]),
            sort_factor=random.choice([10, 2]),
            reducers=random.choice([1, 1, 2, 3, 5]),
        )
        if random.random() < 0.4:
            memory = random.choice([8, 12, 20, 50]) * (self._sample.record_bytes + 4)
            config = config.replace(api="old", reduce_memory_bytes=memory)
        return config

    def _ever_larger(self) -> Iterator[Trial]:
        """Thresholds and caps show only on many records, and a rare line only in the whole input."""
        sample = self._sample
        densest = max(sample.records, key=self._density)
        for records in 64, 512, LARGE_RECORDS:
            one_key = Trial.of(sample.repeated([densest], records), [densest])
            yield one_key
            mixed = sample.repeated(sample.families[0], records // 4)
            yield Trial.of(mixed, sample.families[0][:3], buffer_bytes=sample.buffer_for(records / 16))
            yield Trial.of(sample.repeated(list(sample.records), records), sample.records)
            yield from self._lopsided(records)
            # Code that pairs values up, or keeps them all, may need time that grows with their square.
            run = one_key.attempt(self._job)
            if not isinstance(run, Run) or len(run.output) > 10 * run.counters[MAP_OUTPUT_RECORDS]:
                break
            keeps_little = run.counters[MATERIALIZED_BYTES] < run.counters[MAP_OUTPUT_BYTES] / 10
            if records == LARGE_RECORDS and keeps_little:
                yield Trial.of(sample.repeated([densest], LARGEST_RECORDS), [densest])
        most = sample.start(LARGEST_RECORDS)
        yield Trial(most, Config(buffer_bytes=sample.buffer_for(1 + sample.records_in(most) / 4)))

    def _density(self, line: SampleLine) -> float:
        """The share of a line's records that its commonest key has."""
        keys = Counter(hashable(key) for key, _ in self._sample.records[line])
        return max(keys.values()) / keys.total()
