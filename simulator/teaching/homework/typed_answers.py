"""What a student's answer means, however it is typed.

Each reader gives None unless it can account for every word, since one that it skipped might be a "not".
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
DIGITS = {word: str(number) for number, word in enumerate(NUMBER_WORDS.split())}
FILLER = (
    "a an and answer are at be but contains counter did file files for gives has have holds i in is it its "
    "just map mappers maps nor of on only phase record records respectively runs s so spill spills task "
    "tasks the them then there think times total which will with would writes wrote x"
)
KINDS = {"Y": "yes true", "X": "no not false", "A": "both all each every per", "Z": "none neither nowhere"}
WORD_KINDS = {word: kind for kind, words in KINDS.items() for word in words.split()}
TASK = r"(?:map[ _]?)?(?:task|mapper|map|m|t)"
TOKEN = re.compile(
    rf"(?P<P>(?<!does )not (?=(?:in |for |on )?(?:{TASK} ?)?\d))"
    rf"|(?:{TASK}[ _#-]*(?=\d)|(?=[01]['\"]? ?(?::|=|->)))(?P<T>\d+)"
    r"|(?P<N>(?:(?<!\w)(?<!\w )-)?\d+(?:\.\d+)?)"
    r"|[-=]>|!(?!=)|[-–—→×,;:=.()\[\]{}\"'“”‘’`/\\|&_]"
    r"|(?P<W>[a-z]+|\S)"
)


class Tokens(NamedTuple):
    shape: str
    """A letter for each token: Number, Task, Word, P for a "not" before a task, or one of `KINDS`."""
    texts: list[str]

    def of(self, kinds: str) -> list[str]:
        return [text for kind, text in zip(self.shape, self.texts) if kind in kinds]


def as_text(given: Any) -> str:
    """A Python value, numpy's and pandas' too, as a student might have typed it."""
    if hasattr(given, "items"):
        return ", ".join(f"{as_text(key)}: {as_text(value)}" for key, value in given.items())
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        items = ", ".join(map(as_text, given)) or "none"
        return f"{{{items}}}" if isinstance(given, set | frozenset) else items
    return str(given)


def read_number(text: str, question: str) -> float | None:
    working = r"[\d ]+(?:[-+*x×][\d ]+)+"
    found = _tokens(re.sub(rf"{working}=|[(=]{working}\)?$", " ", text), question)
    return float(found.texts[0]) if found.shape == "N" else None


def read_spills(text: str, question: str) -> list[float] | None:
    """A number for task 0, and one for task 1."""
    found = _tokens(text, question)
    tasks, numbers = found.of("T"), found.of("N")
    if found.shape == "NNNN":  # [(0, 3), (1, 2)]
        tasks, numbers = numbers[::2], numbers[1::2]
    elif found.shape in ("NA", "AN") or (found.shape == "NN" and "{" not in text):  # A set has no order.
        tasks, numbers = ["0", "1"], numbers * 2
    elif found.shape not in ("TNTN", "NTNT"):
        return None
    return [float(n) for _, n in sorted(zip(tasks, numbers))] if sorted(tasks) == ["0", "1"] else None


def read_records(text: str, question: str) -> list[tuple[str, float]] | None:
    found = _tokens(text, "")  # Without the question, whose example words are records too.
    words = [word.removesuffix("s") for word in found.of("W")]
    if re.fullmatch("(WN)+|(NW)+", found.shape) and all(map(str.isalpha, words)):
        return sorted(zip(words, map(float, found.of("N"))))
    return None


def read_tasks(text: str, question: str) -> set[str] | None:
    """Some of the tasks 0 and 1."""
    if re.search(r"(?i)(^|only |just |in )(one\b|1 (of|task|map))", text):  # That says how many, not which.
        return None
    found = _tokens(re.sub(r"(?i)\(\d+ spills?\)", " ", text), question)
    shape, tasks = found.shape.replace("N", "T"), [task.removesuffix(".0") for task in found.of("TN")]
    if re.fullmatch("[YX]{2}", shape):
        shape, tasks = f"T{shape[0]}T{shape[1]}", ["0", "1"]
    if sorted(tasks) not in ([], ["0"], ["1"], ["0", "1"]):
        return None
    if re.fullmatch("A(TT)?|TTA|Z(TT)?|X", shape):
        return {"0", "1"} if "A" in shape else set()
    if re.fullmatch("TY?|(PT|T[XY]?){2}", shape):
        return {task for task, said in zip(tasks, re.findall("PT|T[XY]?", shape)) if said in ("T", "TY")}
    return None


def _tokens(text: str, question: str) -> Tokens:
    """Without punctuation, a reason at the end, and words that add nothing, such as the question's own."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    for pattern, plain in [
        (r"\b(because|since)\b.*|\bnp\.\w+", ""),
        (r"<([^<>]*)>", r"(\1)"),
        (r"n['’]t\b", " not"),
        (rf"\b(first|1st)( {TASK}| one)?\b", "task 0 "),
        (rf"\b(second|2nd)( {TASK}| one)?\b", "task 1 "),
    ]:
        text = re.sub(pattern, plain, text)
    text = re.sub("[a-z]+", lambda word: DIGITS.get(word[0], word[0]), text)
    filler = {*FILLER.split(), *re.findall("[a-z]+", question.lower())}
    tokens = [(kind, match[kind]) for match in TOKEN.finditer(text) if (kind := match.lastgroup)]
    kept = [(WORD_KINDS.get(word, kind), word) for kind, word in tokens if word not in filler]
    return Tokens("".join(kind for kind, _ in kept), [word for _, word in kept])
