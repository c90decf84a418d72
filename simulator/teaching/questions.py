"""The lessons' predictions. A lesson asks in its text, and its solved copy checks `right` against a run."""

from collections.abc import Iterable, Mapping

from ..errors import SimulatorError
from ..wording import brief
from .prediction import Prediction


class Right(str):
    """What is said to a student who picks the right choice."""


def _prediction(said: Mapping[str, str]) -> Prediction:
    (right,) = (choice for choice, text in said.items() if isinstance(text, Right))
    return Prediction(right, said)


_CHOICES = {
    "reducer calls": {
        "3": "That is once for each line, which is how often the mapper is called.",
        "8": Right("Once for each different word, with all of that word's values."),
        "17": "That is the number of records. Records with the same key go into one call.",
    },
    "reducer as combiner": {
        "1": Right("The reducer gets the list [6], and counts one value."),
        "6": "The combiner does work out 6. But what does len make of the list [6]?",
        "12": "The combiner's output replaces its input, so nothing is counted double.",
    },
    "spills to go wrong": {
        "2 spills": 'A natural guess, since "the" is then in two files. Try it with the slider.',
        "3 spills": Right("Find the size that makes three, and then watch what the third one sets off."),
        "It never goes wrong": "So it should be, with a safe combiner. Try this one with the slider.",
    },
    "smaller buffer": {  # Only in students' saved copies of lesson 1.
        "It is only slower": "So it should be, with a right combiner. Try this one with the slider.",
        "It runs out of memory": "A full buffer is emptied to disk, and the job carries on.",
        "It can change the answer": Right("Yes, with this combiner. Find the size at which it does."),
    },
    "two maps": {
        "[540]": "Each map task combines its own records. Neither knows of the other.",
        "[450, 540]": Right("One partial result from each map task."),
        "all eight values": "That is what it gets with no combiner.",
    },
    "small job": {
        "0": "Small jobs do not skip the combiner. The last emptying of the buffer is a spill too.",
        "4": "That is how many come out: one for each item.",
        "21": Right("Every record is spilled once, however small the job, and each spill is combined."),
    },
    "mean of means": {
        "5.8": "That is the true mean. But the reducer gets only 4.0 and 8.5.",
        "6.25": Right("The reducer averages 4.0 and 8.5, as if each stood for as many values."),
        "12.5": "That is the sum of the two means. The reducer goes on to divide it.",
    },
    "lawful": {
        "all five": "Take the median: can the middles of two parts tell you the middle of the whole?",
        "largest only": "Others are safe too. Can an overall top two be outside its part's top two?",
        "largest, distinct, top two": Right("Each keeps everything that the final answer could need."),
        "all but the median": "Take the filter: a part's total may be small when the whole is large.",
    },
    "first spill": {
        "6": Right("Each record takes about 24 bytes: 8 of data and 16 of metadata."),
        "8": "That many would fill all 192 bytes. The spill starts at the soft limit.",
        "all 17": "Their data would fit. But each record also takes 16 bytes of metadata.",
    },
    "high threshold": {
        "Never": "The threshold governs the merge alone. Every ordinary spill is combined.",
        "Only in the spills": Right("The threshold governs the merge alone."),
        "In the spills and the merge": "Three spills are fewer than 99, so the merge does not combine.",
    },
    "more in than out": {
        "Hadoop miscounted": "The counters are exact. Where else does the combiner run?",
        "A task was retried": "A failed attempt's records are left out of the job's counters.",
        "Some were combined twice": Right("Combiner output that goes in again is counted again."),
    },
    "spilled records": {
        "0": "Map output always goes to disk, even when the buffer is nearly empty.",
        "4": "That is the map side, which writes them. The reduce side counts them too.",
        "8": Right("The map task writes 4, and the reduce task reads 4 from its own disk."),
    },
    "more reducers": {
        "Yes": "All the records of one key go to one reducer, however many reducers there are.",
        "No": Right('Every "the" goes to one reducer, so that one can never have less to do than those.'),
    },
    "paragraphs": {
        "None": Right("It merges records that share a key, and no two do."),
        "About half": "It can only merge records that share a key. How many do?",
        "Nearly all": "It did for words, which repeat. Do whole paragraphs?",
    },
    "real hadoop": {
        "3": Right("The same three spills, and the same second combine."),
        "6": "Hadoop has no way to tell that a combiner is wrong.",
        "an error": "The types are right, so nothing fails. That is what makes this bug dangerous.",
    },
    "pairs or stripes": {
        "Pairs, always": "A pair is the smaller record. But which keys can a combiner join more often?",
        "Stripes, always": "The mapper emits as many stripes as pairs. What makes them fewer?",
        "Stripes, but only with a combiner": Right("Their keys repeat more, so the combiner joins more."),
    },
    "titles in a dict": {
        '("Anthem", 2)': "That is the answer when both functions run in one program, with one dict.",
        '("unknown", 2)': Right("The reduce task has its own copy of the dict, and nothing has filled it."),
        "An error": "The dict exists in every task, and get does not fail on a key that is missing.",
    },
    "local top": {
        "Yes": "A map task knows only its own counts. What if one letter comes second in every task?",
        "No": Right("A letter can come second in every task, and first overall."),
    },
    "script starts": {
        "3": "That is once for each spill. Where else does a map task combine?",
        "4": Right("Once for each spill, and once more in the merge."),
        "Once for each key of each spill": "That is how a function is called. A script gets many keys.",
    },
    "busiest reducer": {
        "250": "That would be an even share. But a key's records are never divided.",
        "650": "The hit's records do stay together. Which other song leaves the same remainder?",
        "700": Right("The hit's 650, and the 50 of song 4, since 4 % 4 is 0 too."),
    },
    "second attempt": {
        "Always exactly 1,000": "Only if each play goes to the same reducer both times. Does it?",
        "Maybe fewer, never more": "Take a play that goes to reducer 0 first, and then to reducer 3.",
        "Maybe more, never fewer": "Take a play that goes to reducer 3 first, and then to reducer 0.",
        "Maybe more, maybe fewer": Right("A play that changes reducers may be counted twice, or lost."),
    },
    "mean in spark": {
        "Always": "The function is told two numbers, but not how many waits each stands for.",
        "Only in one partition": "Even there, Spark hands over two values at a time, and never all five.",
        "Never": Right("Each call weighs its two arguments alike, however many waits are behind them."),
    },
    "zero in spark": {
        "39": "That is with one partition. Where does each of the two start?",
        "49": Right("Each partition starts from its own 10."),
        "59": "The merge does not start from the zero. It joins only the partitions' results.",
    },
}
QUESTIONS = {name: _prediction(said) for name, said in _CHOICES.items()}


def predict(
    question: str, choices: Mapping[object, str] | Iterable[object] | None = None, right: object = None
) -> Prediction:
    """Ask students a question, and cover the outputs below it until they have chosen an answer.

    Args:
        question: The question. If you give no choices, it is the name of one of the lessons' questions.
        choices: A list, or a dict from each choice to what is said to a student who picks it.
        right: The right choice.

    Examples:
        >>> from simulator.teaching import predict
        >>> predict("How many spills make the combiner run again?", [2, 3, 4], right=3)
        How many spills make the combiner run again? Choose one: 2 | 3 | 4
    """
    if choices is None:
        if question not in QUESTIONS:
            raise SimulatorError(
                f"There is no question {brief(question)}. Use one of: {', '.join(QUESTIONS)}. "
                'Or write your own: predict("How many spills?", [2, 3, 4], right=3).'
            )
        return QUESTIONS[question]
    if isinstance(choices, str) or not isinstance(choices, Iterable):
        raise SimulatorError(f'choices is {brief(choices)}. Make it a list, such as ["Yes", "No"].')
    said = choices if isinstance(choices, Mapping) else dict.fromkeys(map(str, choices), "")
    return Prediction(str(right), {str(choice): str(text) for choice, text in said.items()}, str(question))
