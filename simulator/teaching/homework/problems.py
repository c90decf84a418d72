"""A seed makes a problem, and the engine computes its answers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from numbers import Integral
from textwrap import fill, indent
from typing import NamedTuple, TypeVar

from ...config import Config
from ...errors import SimulatorError
from ...job import Job
from ...run import Run
from ...simulation import simulate
from ...views import html
from ...wording import brief
from ..examples import total, words
from .questions import Feedback, Question, mark, questions

T = TypeVar("T")

# Changing these, or the order of the draws, changes every student's problem.
# All the words have three letters, and in these buffers every full spill takes equally many of them.
WORDS = "ant ape bat bee cat cod cow cub doe dog eel elk emu fly fox hen jay koi owl pig ram rat yak"
WORDS_PER_SPILL = {128: 3, 144: 4, 176: 5}
SPILLS_PER_TASK = [(3, 2), (2, 3), (3, 2), (2, 3), (4, 2), (2, 4), (4, 1), (1, 4), (3, 3)]

PLACEHOLDER = re.compile(r"\W*(\w+ )?your[ _-]?(student |full )?(name|id)( or id)?([ _-]?here)?\W*")
PROMPT = 'Put your own name or id between the quotes, as in homework("ada"), and run that cell again.'
HOW_TO_CHECK = 'Check your answers by name, as in problem.check(spills="5, 6", combine_input=99).'
CODE = """\
def words(offset, line):    # the mapper
    for word in line.split():
        yield word, 1

def count(word, values):    # the combiner
    yield word, {}

def total(word, values):    # the reducer
    yield word, sum(values)"""


class Bug(NamedTuple):
    does: str
    code: str
    value: Callable[[list[int]], int]


BUGS = [
    Bug("counts its values", "len(values)", len),
    Bug("starts its sum at 1", "1 + sum(values)", lambda values: 1 + sum(values)),
    Bug("caps its sum at 2", "min(sum(values), 2)", lambda values: min(sum(values), 2)),
    Bug("takes its values to be equal", "max(values) * len(values)", lambda v: max(v) * len(v)),
]


@dataclass(frozen=True, repr=False)
class Problem:
    seed: str
    course: str
    bug: Bug
    inputs: Sequence[str]
    """One text for each map task."""
    config: Config
    word: str
    """The word that the last questions ask about."""
    spill: tuple[int, int]
    """The map task and the spill whose contents are asked for."""

    @cached_property
    def run(self) -> Run:
        """It opens in the player, which gives the answers away."""
        value = self.bug.value

        def count(word: str, values: list[int]) -> Iterator[tuple[str, int]]:
            yield word, value(values)

        run = simulate(Job(words, total, count), self.inputs, self.config)
        return replace(run, key_to_follow=self.word)

    @property
    def call(self) -> str:
        """The Python that gives this problem."""
        course = f", course={self.course!r}" if self.course else ""
        return f"homework({self.seed!r}{course})"

    @property
    def code(self) -> str:
        return CODE.format(self.bug.code)

    @cached_property
    def questions(self) -> list[Question]:
        return questions(self.word, *self.spill)

    @property
    def answers(self) -> dict[str, str]:
        return {question.name: question.answer(self.run) for question in self.questions}

    def check(self, **answers: object) -> Feedback:
        """Mark some or all of your answers, by the questions' names: `problem.check(combine_input=30)`."""
        if PLACEHOLDER.fullmatch(self.seed):
            return Feedback(dict.fromkeys(self.answers), {"seed": PROMPT})
        return mark(self.run, self.questions, answers)

    def __repr__(self) -> str:
        if PLACEHOLDER.fullmatch(self.seed):
            return PROMPT
        title, setting, given = self._introduction()
        asked = (f"{n}. {q.text} [{q.name}]" for n, q in enumerate(self.questions, start=1))
        listed = "\n".join(fill(question, 100, subsequent_indent="   ") for question in asked)
        return "\n\n".join([title, fill(setting, 100), indent(given, "    "), listed, HOW_TO_CHECK])

    def as_html(self, student: str = "") -> str:
        """With a `student`, it is a sheet to print."""
        if PLACEHOLDER.fullmatch(self.seed):
            return html.panel("Whose homework is this?", html.paragraph(PROMPT))
        title, setting, given = self._introduction(student)
        asked = (html.paragraph(q.text, f"{n}. {q.name}:") for n, q in enumerate(self.questions, start=1))
        ending = "" if student else html.paragraph(HOW_TO_CHECK)
        return html.panel(title, html.paragraph(setting), html.code_block(given), *asked, ending)

    _repr_html_ = as_html

    def _introduction(self, student: str = "") -> tuple[str, str, str]:
        title = f"Homework for {student or self.seed}" + (f", course {self.course}" if self.course else "")
        setting = (
            f"This word count has a combiner that {self.bug.does}. It has two map tasks and one reducer. "
            f"The buffer has {self.config.buffer_bytes} bytes, so it spills after every "
            f"{WORDS_PER_SPILL[self.config.buffer_bytes]} words, and a task's last spill takes what is left. "
            "All other settings are Hadoop's defaults. Work the job through by hand."
        )
        files = "\n".join(f"map task {task} reads:  {text.strip()}" for task, text in enumerate(self.inputs))
        return title, setting, f"{self.code}\n\n{files}"


def homework(seed: int | str, course: int | str | None = None) -> Problem:
    """A student's own homework problem: a small word count with a buggy combiner, to work through by hand.

    Print the problem to read its questions, and pass your answers to its `check`.

    Args:
        seed: The student's name or id, as text or a whole number. One seed always gives the same problem,
            whatever its letter case and stray spaces.
        course: A name such as `"CS101 spring"`. Each course has other problems, and within a course the
            combiner's bug also varies from student to student.

    Examples:
        >>> from simulator.teaching.homework import homework
        >>> homework("ada").check(spills="3, 3").right["spills"]
        True
    """
    if not (student := plain_seed(seed)):
        raise SimulatorError(f'The seed is {brief(seed)}. Pass your name or id, as in homework("ada").')
    if not isinstance(course, str | Integral | None):
        raise SimulatorError(f"The course is {brief(course)}. Pass its name in quotes, or leave it out.")
    term = plain_seed(course)
    dice = _Dice(f"{term}\n{student}" if term else student)
    bug = dice.pick(BUGS) if term else BUGS[0]
    while True:
        problem = _draw(student, term, bug, dice)
        # The bug must show, and not in the most guessable way.
        true_count = " ".join(problem.inputs).split().count(problem.word)
        if true_count and dict(problem.run.output)[problem.word] not in (true_count, 1):
            return problem


def plain_seed(seed: object) -> str:
    """Empty for what is no seed."""
    if not isinstance(seed, str | Integral) or isinstance(seed, bool):
        return ""
    text = unicodedata.normalize("NFKC", str(seed)).casefold().replace("’", "'")
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def _draw(seed: str, course: str, bug: Bug, dice: _Dice) -> Problem:
    buffer_bytes, per_spill = dice.pick(list(WORDS_PER_SPILL.items()))
    vocabulary: list[str] = []
    while len(vocabulary) < 4:
        vocabulary.append(dice.pick([word for word in WORDS.split() if word not in vocabulary]))
    weighted = vocabulary[:1] * 2 + vocabulary[:2] + vocabulary
    spills = dice.pick(SPILLS_PER_TASK)
    lengths = [per_spill * number - dice.pick(range(per_spill - 1)) for number in spills]
    inputs = tuple(" ".join(dice.pick(weighted) for _ in range(length)) + "\n" for length in lengths)
    task = spills.index(max(spills))
    spill = task, dice.pick(range(spills[task] - 1))
    word = dice.pick(vocabulary[:2])
    return Problem(seed, course, bug, inputs, Config(buffer_bytes=buffer_bytes), word, spill)


class _Dice:
    """Python's `random` may change between versions. SHA-256 will not."""

    def __init__(self, seed: str) -> None:
        self._state = seed.encode(errors="surrogatepass")

    def pick(self, choices: Sequence[T]) -> T:
        self._state = sha256(self._state).digest()
        return choices[int.from_bytes(self._state) % len(choices)]
