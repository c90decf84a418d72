"""What the homework asks, where each answer lies in a run, and feedback that does not give it away."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ... import counters as c
from ...errors import SimulatorError
from ...run import Run
from ...simulation import simulate
from ...views import html, theme
from ...wording import brief
from .typed_answers import as_text, read_number, read_records, read_spills, read_tasks


class Question(NamedTuple):
    name: str
    text: str
    answer: Callable[[Run], str]
    hint: str
    read: Callable[[str, str], object] = read_number
    form: str = "Give one number."

    def meaning(self, answer: object) -> object:
        """The same however the answer is typed, and None if it cannot be read."""
        return self.read(as_text(answer), f"{self.name} {self.text}")


def questions(word: str, task: int, spill: int) -> list[Question]:
    def counter(name: str, key: str, hint: str) -> Question:
        return Question(key, f"What is the job's {name} counter?", lambda run: str(run.counters[name]), hint)

    def contents(run: Run) -> str:
        [segment] = run.spills[task][spill].segments  # There is one reducer.
        return ", ".join(f"{record.key} {record.value}" for record in run.trace.records(segment.ids))

    def combining_merges(run: Run) -> str:
        tasks = sorted({call.task for call in run.combines if call.phase == "merge"})
        return " and ".join(f"task {task}" for task in tasks) or "none"

    return [
        Question(
            "spills",
            "How many spill files does map task 0 write, and how many does map task 1?",
            lambda run: " and ".join(str(len(spills)) for spills in run.spills),
            "Cut each task's words into groups; a short last group is a spill too.",
            read_spills,
            'Give two numbers, task 0 first, as in "5, 6".',
        ),
        Question(
            "contents",
            f"What does spill {spill} of map task {task} hold on disk? Spills count from 0. "
            'Write it like this: "gnu 1, pug 2".',
            contents,
            "Take that spill's words only, sort them, and call the combiner once for each different word.",
            read_records,
            'Give each word and its number, as in "gnu 1, pug 2".',
        ),
        Question(
            "merge_combines",
            "In which map tasks does the combiner run again, during the merge?",
            combining_merges,
            "What counts is how many spills the task has, not how many hold a word.",
            read_tasks,
            'Give "task 0", "task 1", "both" or "neither".',
        ),
        counter(
            c.COMBINE_INPUT_RECORDS,
            "combine_input",
            "Count every record given to the combiner: in each spill, and in each merge that combines.",
        ),
        counter(
            c.COMBINE_OUTPUT_RECORDS,
            "combine_output",
            "Each spill, and each merge that combines, emits one record for each different word in it.",
        ),
        counter(
            c.SPILLED_RECORDS,
            "spilled_records",
            "Add the records in every spill file, those in each merged file (a lone spill is only renamed), "
            "and those that the reducer reads.",
        ),
        Question(
            "result",
            f'What count does the job give for "{word}"?',
            lambda run: str(dict(run.output)[word]),
            "Follow the word through each task. At each call, do just what the combiner's code says.",
        ),
        Question(
            "true_count",
            f'What count should it give for "{word}"?',
            lambda run: str(dict(run.expected_output)[word]),
            "That is the answer with no combiner: count the word in both tasks' input.",
        ),
    ]


@dataclass(frozen=True, repr=False)
class Feedback:
    """True once every answer is right."""

    right: Mapping[str, bool | None]
    """By question. None for one that is not answered, or whose answer cannot be read."""
    remarks: Mapping[str, str]
    unreadable: Sequence[str] = ()

    @property
    def ok(self) -> bool:
        return all(self.right.values())

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "\n".join([self._score, *(f"{name}: {remark}" for name, remark in self.remarks.items())])

    def _repr_html_(self) -> str:
        remarks = (html.paragraph(remark, f"{name}:") for name, remark in self.remarks.items())
        colour = theme.RIGHT if self.ok else theme.WRONG if False in self.right.values() else theme.PLAIN
        return html.panel(self._score, *remarks, colour=colour)

    @property
    def _score(self) -> str:
        if set(self.right.values()) == {None}:
            return "Nothing is marked yet."
        unread = f", and {len(self.unreadable)} not read" if self.unreadable else ""
        return f"{sum(map(bool, self.right.values()))} of {len(self.right)} right{unread}."


def mark(run: Run, asked: Sequence[Question], answers: Mapping[str, object], hints: bool = True) -> Feedback:
    """Without `hints`, it does not run the job again to find the slip behind a wrong answer."""
    names = [question.name for question in asked]
    if unknown := [name for name in answers if name not in names]:
        raise SimulatorError(f"There is no question {unknown[0]}. Use some of: {', '.join(names)}.")
    right: dict[str, bool | None] = dict.fromkeys(names)
    remarks, unreadable = dict.fromkeys(names, "Not answered yet."), []
    for question in asked:
        name, given = question.name, answers.get(question.name)
        if given is None or given is ... or str(given).strip() in ("", "..."):
            continue
        if (meant := question.meaning(given)) is None:
            remarks[name] = f"I could not read {brief(given)}, so it is not marked. {question.form}"
            unreadable.append(name)
            continue
        right[name] = meant == question.meaning(question.answer(run))
        slips = (slip for slip, answer in _slips(run, question) if meant == question.meaning(answer))
        hint = next(slips, question.hint) if hints and not right[name] else ""
        remarks[name] = "Right." if right[name] else f"Not yet. {hint}"
    return Feedback(right, remarks, unreadable)


def _slips(run: Run, question: Question) -> Iterator[tuple[str, str]]:
    """Common misconceptions, each with the answer that Hadoop would give if it were true."""
    for slip, job, spills in [
        ("if no merge ran the combiner. When does a merge run it?", run.job, 99),
        ("if two spills were enough for a merge to combine. How many does it take?", run.job, 2),
        ("with no combiner, but it runs on every spill.", run.job.replace(combiner=None), 99),
    ]:
        imagined = simulate(job, run.inputs, run.config.replace(min_spills_for_combine=spills))
        yield f"That would be right {slip}", question.answer(imagined)
    if question.name == "spilled_records":
        slip = "That is what the map tasks write. The counter also has what the reducer reads from disk."
        yield slip, str(run.counters.map_side[c.SPILLED_RECORDS])
