"""The lessons' exercises. A marker returns its praise, or raises the Mistake that it found."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ... import counters as c
from ...chain import steps_of
from ...config import Config
from ...engine.ring import METADATA_BYTES
from ...errors import SimulatorError
from ...job import Job, Pair, Reducer, variables_of
from ...simulation import simulate
from ...trace.events import MergePass
from ...trials.judge import side_of, weigh
from ...trials.reference import Reference
from ...trials.replay import quietly
from ...usercode.commands import Command
from ...views.difference import describe
from ...wording import amount, brief
from ..examples import FABLE, SALES, count, largest, sales, total, words
from ..feedback import Feedback, Mistake
from ..material import BOOK, book_words
from . import later_lessons, map_task
from .exercise import Exercise, feedback_on

TINY = Config(buffer_bytes=192)
# Feedback quotes an exercise's example, so each is made of lines that its lesson shows.
NORTH = "Item1 300\nItem1 250\nItem1 340\nItem1 450\n"
WAITS = "wait 1\nwait 4\nwait 7\nwait 8\nwait 9\n"
SMALL_AMOUNTS = "tea 3\ntea 9\ntea 3\njam 7\ntea 5\njam 2\njam 7\nbun 4\n"
HARD_AMOUNTS = "".join(
    f"{item} {price}\n"
    for item, amounts in {
        "mixed": (9, 10, -70, 9, 70, 1009),
        "free": (4, 0),
        "refund": (-5, -40, -5),
        "ship": (3 * 10**10, 2 * 10**10),
        "shipwreck": (-3 * 10**10, -2 * 10**10),
        "pen": range(1, 121),
    }.items()
    for price in amounts
)
AMOUNTS = SMALL_AMOUNTS, HARD_AMOUNTS


def check(exercise: str, *answers: Any) -> Feedback:
    """Check an answer to one of the lessons' exercises. It never raises for a wrong or blank one."""
    if exercise not in EXERCISES:
        raise SimulatorError(f"There is no exercise {brief(exercise)}. Use one of: {', '.join(EXERCISES)}.")
    wanted = list(inspect.signature(EXERCISES[exercise]).parameters)
    if len(answers) != len(wanted):
        call = ", ".join([repr(exercise), *wanted])
        return Feedback("wrong", f"I could not read that. End the cell with: check({call})")
    return feedback_on(answers, EXERCISES[exercise])


def _initials(offset: int, line: str) -> Iterator[Pair]:
    return ((word[0], 1) for word in line.split())


def _price_twice(offset: int, line: str) -> Iterator[Pair]:
    item, price = line.split()
    yield item, (int(price), int(price))


def _without_repeats(item: str, prices: list[int]) -> Iterator[Pair]:
    return ((item, price) for price in set(prices))


def _count_as_key(offset: int, line: str) -> Iterator[Pair]:
    yield int(line.split()[1]), 1


def _sale_as_text(offset: int, line: str) -> Iterator[Pair]:
    item, price = line.split()
    yield item, price


def _followers(offset: int, line: str) -> Iterator[Pair]:
    return ((word, {follower}) for (word, _), (follower, _) in pairwise(book_words(offset, line)))


def _summary(of: Callable[[list[Any]], Any]) -> Reducer:
    def reducer(key: Any, values: list[Any]) -> Iterator[Pair]:
        yield key, of(values)

    return reducer


def _ends(pairs: list[tuple[int, int]]) -> tuple[int, int]:
    return min(low for low, _ in pairs), max(high for _, high in pairs)


FIRST_LETTERS = Job(_initials, total)
COMMON_OR_RARE = Job(words, _summary(lambda counts: "common" if sum(counts) >= 3 else "rare"), total)
CHEAPEST_SALE = Job(sales, _summary(min), _summary(min))
PRICE_RANGE = Job(_price_twice, _summary(lambda pairs: _ends(pairs)[1] - _ends(pairs)[0]), _summary(_ends))
DIFFERENT_PRICES = Job(sales, _summary(lambda prices: len(set(prices))), _without_repeats)
LARGEST_SALE = Job(sales, largest)
COUNTS_OF_COUNTS = Job(_count_as_key, total)
DIFFERENT_FOLLOWERS = Job(_followers, _summary(lambda sets: len(set().union(*sets))))
STRIPES_SCORE = 279_991
"""The shuffle bytes of lesson 8's combined stripes, which that lesson asserts."""


class _UnquotedExercise(Exercise):
    """For a lesson that shows no lines of the exercise's kind."""

    _example_name, _quotes_example = "a few test lines", False


_exercise, _unquoted_exercise = cache(Exercise), cache(_UnquotedExercise)
"""Each is made when it is first needed, and keeps its hidden inputs."""


def first_letters(mapper: Any) -> str:
    hint = "Yield once per word, with its first letter as the key. Each value must still be 1."
    _exercise(FIRST_LETTERS, FABLE, hint, hidden=("a wandering elephant\n",)).mark(Job(mapper, total))
    return "You changed only the key, and the grouping did the rest."


def one_spill_is_enough(text: Any) -> str:
    if not isinstance(text, str):
        raise Mistake(f"I could not read {brief(text)} as a text. Put words between quotes.")
    run = simulate(Job(words, total, count), text + "\n", TINY)
    holders = [call.spill for call in run.combines if call.key == "owl" and call.phase == "spill"]
    if not holders:
        raise Mistake('The word "owl" is not in the text.')
    if (spills := len(run.spills[0])) < TINY.min_spills_for_combine:
        raise Mistake(f"The text makes only {spills} of the 3 spills that a second combine needs. Add words.")
    if len(holders) > 1:
        raise Mistake(
            f'"owl" is in {len(holders)} spills. Keep the owls together, so that one takes them all.'
        )
    if not any(difference.key == "owl" for difference in run.wrong):
        raise Mistake('A single "owl" is right by luck: one spill holds it, and its count is 1. Add another.')
    return "The merge combined again because the task made 3 spills or more, though only one held an owl."


def common_or_rare(combiner: Any, reducer: Any) -> str:
    hint = "Have the combiner pass on a partial count, and the reducer add those up before it decides."
    _exercise(COMMON_OR_RARE, FABLE, hint).mark(Job(words, reducer, combiner))
    return "The combiner passes on counts, and only the reducer draws the conclusion."


def cheapest_sale(function: Any) -> str:
    hint = "Emit the item and one of its amounts, whatever their size, order or number."
    _exercise(CHEAPEST_SALE, NORTH, hint, hidden=AMOUNTS).mark(Job(sales, function, function))
    return "The least of the least is the least, so one function can do both jobs."


def records_sent(records: Any) -> str:
    shops, items, sales_each = 50, 200, 10_000
    slips = {
        shops * sales_each: "That is with no combiner, when every sale is sent.",
        items: "That is one shop's share. Each map task combines only its own records.",
        shops: "A map task sends a record for each item, not one in all.",
    }
    _require_number(records, shops * items, slips, "First find how many records one map task sends.")
    return f"With no combiner it would be {shops * sales_each:,}."


def bytes_on_disk(size: Any) -> str:
    text = "".join(SALES.splitlines(keepends=True)[:5])
    plain, combined = (simulate(Job(sales, largest, how), text).counters for how in (None, largest))
    right, data = plain[c.MATERIALIZED_BYTES], plain[c.MAP_OUTPUT_BYTES]
    slips = {
        data: "That is Map output bytes: the keys and values alone. The file adds to them.",
        data + 6: "You have the file's 6 bytes, but not the 2 that go before each record.",
        right - 6: "You have the records, but not the 6 bytes that end the file.",
        right - 5: 'A text also stores its length, so "Item1" takes 6 bytes.',
        combined[c.MATERIALIZED_BYTES]: "That is with a combiner. Without one, all five records are written.",
    }
    _require_number(size, right, slips, "Work out one record's bytes first: key, value and two lengths.")
    return f"With a combiner it would be {combined[c.MATERIALIZED_BYTES]}."


def price_range(mapper: Any, combiner: Any, reducer: Any) -> str:
    hint = "The mapper and the combiner must both emit (lowest, highest), each end taken from all the values."
    _exercise(PRICE_RANGE, WAITS, hint, hidden=AMOUNTS).mark(Job(mapper, reducer, combiner))
    return "As with the mean: carry what the answer is made from, and finish in the reducer."


def different_prices(combiner: Any) -> str:
    hint = "The reducer needs the prices themselves, one to a record. Only repeats can be left out."
    job = DIFFERENT_PRICES.replace(combiner=combiner)
    _exercise(DIFFERENT_PRICES, WAITS, hint, hidden=(HARD_AMOUNTS,)).mark(job)
    return "A combiner may emit several records for a key. It only has to keep what the reducer needs."


def first_spill(records: Any) -> str:
    run = simulate(Job(words, total), "cat " * 99, Config(buffer_bytes=400))
    right = run.spills[0][0].input_records
    slips = {
        320 // 8: "You left out the metadata: 16 bytes for each record.",
        400 // 8: "You left out both the metadata and the soft limit.",
        400 // 24: "That fills the whole buffer. The spill starts at the soft limit, 80% of it.",
        right + 1: "One too many: the record that sets the spill off is not in it.",
    }
    _require_number(
        records, right, slips, "Find the soft limit, and what one record takes with its metadata."
    )
    return "The next record's metadata would have reached the soft limit."


def first_pass(files: Any) -> str:
    run = simulate(Job(words, total), "cat " * 13 * 14, Config(buffer_bytes=400))  # 14 spills
    right = next(len(event.inputs) for event in run.trace if isinstance(event, MergePass))
    slips = {
        10: "That would work, but it copies more than it must. The last pass can take 10.",
        right - 1: "The merged file goes into the last pass too, so that pass would have 11 files.",
        14: "A pass can read only 10 files, which is the sort factor.",
    }
    _require_number(files, right, slips, "Merging n files into one leaves n - 1 fewer files.")
    return "That leaves exactly 10 files for the last pass, with the least copying."


def missing_counters(again: Any, reduce_input: Any) -> str:
    mapped, went_in, came_out = 5000, 5600, 900
    slips = {
        went_in - came_out: "That is how many records the combiner removed.",
        came_out: "That is all of the combiner's output. Only some of it went in again.",
    }
    _require_number(again, went_in - mapped, slips, "How many more went in than the mapper made?", "again")
    slips = {came_out: "Some of the combiner's output went back into it, and never reached the reducer."}
    hint = "Start from the map output, take away what went in, and add what came out."
    _require_number(reduce_input, mapped - went_in + came_out, slips, hint, "reduce_input")
    return "Two subtractions tell you what the combiner did in any job."


def one_spill(buffer_bytes: Any) -> str:
    config = Config(buffer_bytes=round(_number(buffer_bytes)))
    run = simulate(Job(book_words, total), BOOK, config, trace=False)
    held = run.counters[c.MAP_OUTPUT_BYTES] + METADATA_BYTES * run.counters[c.MAP_OUTPUT_RECORDS]
    if (spills := len(run.spills[0])) > 1:
        if config.buffer_bytes < held:
            reason = "The buffer is too small for the records' data and their 16 bytes each of metadata."
        else:
            reason = "The records fit in the buffer, but not under its soft limit, which is 80% of it."
        raise Mistake(f"That makes {spills:,} spills. {reason}")
    if (excess := config.buffer_bytes * config.spill_percent / held) > 1.1:
        raise Mistake(f"That makes one spill, but the buffer is {excess:.1f} times the size that it needs.")
    return "You sized a buffer from the counters alone, as you would for a real job."


def in_mapper_maximum(mapper: Any) -> str:
    hint = "Keep each item's largest amount so far. Amounts are negative for refunds."
    _unquoted_exercise(LARGEST_SALE, SMALL_AMOUNTS, hint, hidden=(HARD_AMOUNTS,)).mark(Job(mapper, largest))
    with quietly():
        counters = simulate(Job(mapper, largest), HARD_AMOUNTS * 2, trace=False).counters
    if (emitted := counters[c.MAP_OUTPUT_RECORDS]) > (items := counters[c.REDUCE_INPUT_GROUPS]):
        raise Mistake(
            f"The results are right, but it emits {emitted} records for {items} items. "
            "Emit once per item, in cleanup."
        )
    return "One record for each item leaves the mapper, and no combiner is needed."


def two_spills_suffice(config: Any) -> str:
    if not isinstance(config, Config):
        raise Mistake(f"I could not read {brief(config)} as settings. Write Config(buffer_bytes=1024).")
    run = simulate(Job(words, total, count), FABLE, config)
    if (spills := [len(task) for task in run.spills]) != [2]:
        made = amount(spills[0], "spill") if len(spills) == 1 else amount(len(spills), "map task")
        raise Mistake(f"These settings make {made}. The job must have one map task, which spills twice.")
    if not run.wrong:
        raise Mistake("That makes two spills, but the merge does not combine them. Which setting decides?")
    return "A cluster may have other settings than yours, so a combiner must be safe under all of them."


def counts_of_counts(mapper: Any) -> str:
    hint = "Emit the count, as an int, for the key, and 1 for the value."
    counts = "a\t1\nship\t1\nsea\t12\nsaw\t2\nthe\t1402\n"
    _exercise(COUNTS_OF_COUNTS, "whale\t3\n", hint, hidden=(counts,)).mark(Job(mapper, total))
    return "The first job's values became the second job's keys."


def different_followers(mapper: Any, combiner: Any, reducer: Any) -> str:
    job = Job(mapper, reducer, combiner)
    hint = "Keep the followers themselves until the reducer, which emits how many different ones there are."
    _exercise(DIFFERENT_FOLLOWERS, "the whale saw the ship\n", hint, hidden=(FABLE,)).mark(job)
    with quietly():
        run, right = (simulate(either, BOOK, trace=False) for either in (job, DIFFERENT_FOLLOWERS))
        if wrong := weigh(side_of(run), side_of(right), 0).differences:
            raise Mistake(f"On the book, {describe(wrong[0])}.\nHint: Take the pairs from neighbours(line).")
    if (score := run.counters[c.SHUFFLE_BYTES]) >= STRIPES_SCORE:
        raise Mistake(f"The results are right, but it sends {score:,} bytes. Beat {STRIPES_SCORE:,}.")
    return f"It sends {score:,} bytes for the book, against the stripes' {STRIPES_SCORE:,}."


def largest_sale_script(script: Any) -> str:
    if not isinstance(script, str):
        raise Mistake(f"I could not read {brief(script)} as a script. Put its code between quotes.")
    with TemporaryDirectory() as folder:
        Path(folder, "largest.py").write_text(script, "utf-8")
        command = Command("largest.py", folder=folder)
        job = Job(_sale_as_text, command, command)
        try:
            _unquoted_exercise(LARGEST_SALE, SMALL_AMOUNTS, hidden=(HARD_AMOUNTS,)).mark(job)
        except Mistake as mistake:
            raise Mistake(_slip_in_script(job.replace(combiner=None)) or str(mistake)) from None
    return "It compares numbers and not text, and it can read what it prints."


def _slip_in_script(job: Job) -> str:
    """One of two common mistakes, if a run shows it."""
    with suppress(SimulatorError), quietly():
        run = simulate(job, HARD_AMOUNTS)
        if run.output and not any(value for _, value in run.output):
            return 'It prints no tab, so Hadoop takes each whole line for the key. Print with sep="\\t".'
        if not Reference(steps_of(Job(_sale_as_text, largest)), run.inputs, variables_of()).differences(run):
            return 'It compares the amounts as text, where "9" is larger than "10". Turn each into an int.'
    return ""


def _number(given: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(given, bool) and math.isfinite(number := float(given)):
            return number
    raise Mistake(f"I could not read {brief(given)} as a number. Write it in digits with no commas, as 1200.")


def _require_number(given: Any, right: int, slips: Mapping[Any, str], hint: str, name: str = "") -> None:
    if (number := round(_number(given), 9)) != right:
        raise Mistake(f"{name or 'The answer'} is not {given}. {slips.get(number, hint)}")


EXERCISES: dict[str, Callable[..., str]] = {
    "first letters": first_letters,
    "one spill is enough": one_spill_is_enough,
    "common or rare": common_or_rare,
    "cheapest sale": cheapest_sale,
    "records sent": records_sent,
    "bytes on disk": bytes_on_disk,
    "price range": price_range,
    "different prices": different_prices,
    "first spill": first_spill,
    "first pass": first_pass,
    "missing counters": missing_counters,
    "one spill": one_spill,
    "in-mapper maximum": in_mapper_maximum,
    "two spills suffice": two_spills_suffice,
    "counts of counts": counts_of_counts,
    "different followers": different_followers,
    "largest sale script": largest_sale_script,
    **{step: map_task.marker(step) for step in map_task.STEPS},
    "hit apart": later_lessons.hit_apart,
    "first song": later_lessons.first_song,
    "warmest reading": later_lessons.warmest_reading,
    "late share": later_lessons.late_share,
}
