"""The lessons' exercises. A marker returns its praise, or raises the Mistake that it found."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ... import counters as c
from ...config import Config
from ...engine.ring import METADATA_BYTES
from ...errors import SimulatorError
from ...job import Job, Pair, Reducer, pass_through
from ...simulation import simulate
from ...trace.events import MergePass
from ...trials.answers import differences
from ...trials.replay import quietly
from ...usercode.commands import Command
from ...views.difference import describe
from ...wording import amount, brief
from ..examples import FABLE, SALES, count, largest, sales, total, words
from ..feedback import Feedback, Mistake
from ..material import BOOK, book_words
from . import later_lessons, map_task
from .exercise import feedback_on
from .lesson_jobs import LessonJob, other_summaries, reducer_of
from .own_code import own_lines

TINY, TWO_TO_A_SPILL = Config(buffer_bytes=192), Config(buffer_bytes=96)
NORTH = "Item1 300\nItem1 250\nItem1 340\nItem1 450\n"
PRICES = "Item1 30\nItem1 9\nItem1 30\nItem1 12\nItem2 7\n"
AMOUNTS = "".join(
    f"Item{number} {price}\n"
    for number, prices in enumerate([(9, 10, -70, 9, 70, 1009), (4, 0), (-5, -40, -5), (7,), (0, -3)], 1)
    for price in prices
)
LARGE_AMOUNTS = "".join(
    f"Item{number} {price}\n"
    for number, prices in {1: range(1, 121), 10: (3 * 10**10, 2 * 10**10), 11: (-(10**10), -(10**11))}.items()
    for price in prices
)
WHALE, COUNTS = "the whale saw the ship\n", "whale\t3\nship\t1\nsea\t12\nsaw\t1\nthe\t1402\n"


def check(exercise: str, *answers: Any) -> Feedback:
    """Check an answer to one of the lessons' exercises. It never raises for a wrong or blank one.

    Args:
        exercise: The exercise's name, as its cell in the lesson has it.
        *answers: The functions or values that the exercise asks for, in the order in which it asks.

    Examples:
        >>> from simulator.teaching import check
        >>> check("records sent", 200)
        Not yet. The answer is not 200. That is one shop's share. Each map task combines only its own records.
    """
    if exercise not in EXERCISES:
        raise SimulatorError(f"There is no exercise {brief(exercise)}. Use one of: {', '.join(EXERCISES)}.")
    wanted = list(inspect.signature(EXERCISES[exercise]).parameters)
    if len(answers) != len(wanted):
        call = ", ".join([repr(exercise), *wanted])
        return Feedback("wrong", f"I could not read that. End the cell with: check({call})")
    return feedback_on(answers, EXERCISES[exercise])


def _each_word(record: Callable[[str], Pair]) -> Callable[[int, str], Iterator[Pair]]:
    return lambda offset, line: map(record, line.split())


def _each_line(record: Callable[[str, str], Any]) -> Callable[[int, str], list[Pair]]:
    return lambda offset, line: [record(*line.split())]


def _followers(offset: int, line: str) -> Iterator[Pair]:
    return ((word, {follower}) for (word, _), (follower, _) in pairwise(book_words(offset, line)))


def _label(is_common: Callable[[list[int]], bool]) -> Reducer:
    return reducer_of(lambda counts: "common" if is_common(counts) else "rare")


def _oldest_first(reducer: Any) -> Reducer:
    """It gets a key's values in the order in which a mapper meets them."""
    return lambda key, values: reducer(key, values[::-1])


def _ends(pairs: list[tuple[int, int]]) -> tuple[int, int]:
    return min(low for low, _ in pairs), max(high for _, high in pairs)


_price_twice = _each_line(lambda item, price: (item, (int(price), int(price))))
_spread = reducer_of(lambda pairs: _ends(pairs)[1] - _ends(pairs)[0])
_how_many_followers = reducer_of(lambda sets: len(set().union(*sets)))
_count_as_key = _each_line(lambda word, times: (int(times), 1))
_NOT_LARGEST = other_summaries(max, "the largest amount")

FIRST_LETTERS = LessonJob(
    Job(_each_word(lambda word: (word[0], 1)), total),
    ["the cat sat on the mat\n", FABLE + "a wandering elephant\n"],
    mapper={
        "uses the whole word as the key": words,
        "uses the second letter, because Python numbers letters from 0": _each_word(lambda w: (w[1], 1)),
        "uses the last letter as the key": _each_word(lambda word: (word[-1], 1)),
    },
    probe=(words, FABLE),
)
COMMON_OR_RARE = LessonJob(
    Job(words, _label(lambda counts: sum(counts) >= 3), total),
    ["the the the the cat\n", FABLE, "the\n" * 9 + "cat\n" * 120 + "dog\n" * 4 + "mat\n" * 3],
    config=TWO_TO_A_SPILL,
    combiner={
        "chooses the label, which only the reducer can do": _label(lambda counts: sum(counts) >= 3),
        **other_summaries(sum, "their sum"),
    },
    reducer={
        "counts its values, but the combiner's counts must be added up": _label(lambda v: len(v) >= 3),
        "calls a word rare that occurs exactly 3 times": _label(lambda counts: sum(counts) > 3),
    },
)
CHEAPEST_SALE = LessonJob(
    Job(sales, reducer_of(min), reducer_of(min)),
    [NORTH, AMOUNTS, LARGE_AMOUNTS],
    reducer=other_summaries(min, "the smallest amount"),
)
PRICE_RANGE = LessonJob(
    Job(_price_twice, _spread, reducer_of(_ends)),
    [PRICES, AMOUNTS, LARGE_AMOUNTS, "Item1 10\nItem1 11\nItem1 1\nItem1 50\nItem1 10\nItem1 11\n"],
    config=TWO_TO_A_SPILL,
    combiner={
        "subtracts, and that is the reducer's step. It must emit a pair, as the mapper does": _spread,
        "compares whole pairs. It needs the lowest first number, and the highest second one": reducer_of(
            lambda pairs: (min(pairs), max(pairs))
        ),
    },
    probe=(_price_twice, PRICES),
)
DIFFERENT_PRICES = LessonJob(
    Job(sales, reducer_of(lambda prices: len(set(prices))), lambda item, v: zip(repeat(item), set(v))),
    [PRICES, AMOUNTS, LARGE_AMOUNTS],
    combiner={
        "emits every price again, repeated ones too": pass_through,
        **other_summaries(None, "a record for each different price"),
    },
)
LARGEST_SALE = LessonJob(
    Job(sales, largest),
    ["Item1 9\nItem1 30\n", AMOUNTS, LARGE_AMOUNTS],
    mapper={slip: Job(sales, _oldest_first(wrong)) for slip, wrong in _NOT_LARGEST.items()},
    reducer=_NOT_LARGEST,
)
COUNTS_OF_COUNTS = LessonJob(
    Job(_count_as_key, total),
    ["whale\t3\n", COUNTS],
    mapper={
        "leaves the count as text, but the key must be an int": _each_line(lambda word, n: (n, 1)),
        "has its key and its value the wrong way round": _each_line(lambda word, n: (1, int(n))),
        "has its key and value the wrong way round, and the count as text": _each_line(lambda w, n: (1, n)),
        "uses the word as the key, but it is the counts that are counted": _each_line(lambda w, n: (w, 1)),
        "emits the count as the value, but each line is just 1 word": _each_line(lambda w, n: (int(n),) * 2),
    },
    probe=(_count_as_key, COUNTS),
)
DIFFERENT_FOLLOWERS = LessonJob(
    Job(_followers, _how_many_followers),
    [WHALE, FABLE, "The whale saw the ship, and the whale saw me.\n"],
    combiner={"counts too early. It must emit a set, as the mapper does": _how_many_followers},
    reducer={
        "counts the sets, and not the different words in them": count,
        "counts a word once for each set that holds it": reducer_of(lambda sets: sum(map(len, sets))),
    },
    probe=(_followers, FABLE),
)
STRIPES_SCORE = 279_991
"""The shuffle bytes of lesson 8's combined stripes, which that lesson asserts."""


def first_letters(mapper: Any) -> str:
    FIRST_LETTERS.require(Job(mapper, total))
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
    COMMON_OR_RARE.require(Job(words, reducer, combiner))
    return "The combiner passes on counts, and only the reducer draws the conclusion."


def cheapest_sale(function: Any) -> str:
    CHEAPEST_SALE.require(Job(sales, function, function))
    return "The smallest of the tasks' smallest sales is the smallest of all, so one function can do both."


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
    PRICE_RANGE.require(Job(mapper, reducer, combiner))
    return "As with the mean, the job carries what the answer is made from, and the reducer finishes it."


def different_prices(combiner: Any) -> str:
    DIFFERENT_PRICES.require(DIFFERENT_PRICES.reference.replace(combiner=combiner))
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
    LARGEST_SALE.require(Job(mapper, largest))
    with quietly():
        counters = simulate(Job(mapper, largest), AMOUNTS + LARGE_AMOUNTS, trace=False).counters
    if (emitted := counters[c.MAP_OUTPUT_RECORDS]) > (items := counters[c.REDUCE_INPUT_GROUPS]):
        problem = f"The results are right, but your mapper emits {emitted} records for {items} items."
        raise Mistake(f"{problem} Emit once for each item, in cleanup.", own_lines(mapper))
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
    COUNTS_OF_COUNTS.require(Job(mapper, total))
    return "The first job's values became the second job's keys."


def different_followers(mapper: Any, combiner: Any, reducer: Any) -> str:
    job = Job(mapper, reducer, combiner)
    DIFFERENT_FOLLOWERS.require(job)
    with quietly():
        run, right = (simulate(either, BOOK, trace=False) for either in (job, DIFFERENT_FOLLOWERS.reference))
    if wrong := differences(run.output, right.output):
        raise Mistake(f"On the book, {describe(wrong[0])}.", own_lines(mapper, combiner, reducer))
    if (score := run.counters[c.SHUFFLE_BYTES]) >= STRIPES_SCORE:
        problem = f"The results are right, but it sends {score:,} bytes. The stripes sent {STRIPES_SCORE:,}."
        raise Mistake(problem, own_lines(mapper, combiner))
    return f"It sends {score:,} bytes for the book, against the stripes' {STRIPES_SCORE:,}."


def largest_sale_script(script: Any) -> str:
    if not isinstance(script, str):
        raise Mistake(f"I could not read {brief(script)} as a script. Put its code between quotes.")
    with TemporaryDirectory() as folder:
        Path(folder, "largest.py").write_text(script, "utf-8")
        command = Command("largest.py", folder=folder)
        if (printed := LARGEST_SALE.records(command, "reducer")) and printed[0].endswith("\t"):
            problem = "Your script prints no tab, so Hadoop takes each whole line for the key."
            raise Mistake(f'{problem} Print with sep="\\t".', own_lines(script))
        LARGEST_SALE.require(Job(_each_line(lambda item, price: (item, price)), command, command), script)
    return "It compares numbers and not text, and it can read what it prints."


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
