"""What a student's answer means.

Each reader gives None unless it can account for every word, since one that it skipped might be a "not".
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
NUMBER_WORDS += " sixteen seventeen eighteen nineteen twenty"
SAME_AS = {word: str(number) for number, word in enumerate(NUMBER_WORDS.split())}
SAME_AS |= {"first": "task0", "second": "task1", "all": "both", "each": "both", "per": "both"}
SAME_AS |= {"neither": "none", "true": "yes", "false": "no"}
FILLER = (
    "a an and answer are at be but contains counter file files for gives has have holds i in is it just map "
    "maps nor of on only phase record records respectively runs s so spill spills task tasks the them then "
    "there think times total will with would writes wrote x"
)
TASK = r"(?:\b(?:map[ _]?)?(?:task|mapper|map|m|t)[ _#-]*|\b(?=[01]['\"]? ?(?::|=|->)))(\d+)"
NUMBER = r"(?:(?<!\w)(?<!\w )-)?\d+(?:\.\d+)?"
PUNCTUATION = r"[-=]>|!(?!=)|[-–—→×,;:=.()\[\]{}\"'“”‘’`/\\|&_]"
WAYS_TO_SAY = {
    "0": "0|0 yes|0 not 1|not 1 0|yes no|0 yes 1 no",
    "1": "1|1 yes|1 not 0|not 0 1|no yes|0 no 1 yes",
    "both": "both|0 1|1 0|both 0 1|0 1 both|yes yes|0 yes 1 yes",
    "none": "none|no|none 0 1|no no|0 no 1 no",
}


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
    words = _words(re.sub(rf"{working}=|[(=]{working}\)?$", " ", text), question)
    return float(words) if re.fullmatch(NUMBER, words) else None


def read_spills(text: str, question: str) -> tuple[int, int] | None:
    """A number for task 0, and one for task 1."""
    forms = ["(?:task)?0 A (?:task)?1 B", "(?:task)?1 B (?:task)?0 A", "A task0 B task1", "B task1 A task0"]
    forms += ["both A", "A both"] if "{" in text else ["both A", "A both", "A B"]  # A set has no order.
    for form in forms:
        pattern = form.replace("A", r"(?P<A>\d{1,9})").replace("B", r"(?P<B>\d{1,9})")
        if found := re.fullmatch(pattern, _words(text, question)):
            return int(found["A"]), int(found["B" if "B" in form else "A"])
    return None


def read_records(text: str, question: str) -> list[tuple[str, float]] | None:
    words = _words(text, "") + " "  # Without the question, whose example words are records too.
    if not re.fullmatch(rf"([a-z]+ {NUMBER} )+|({NUMBER} [a-z]+ )+", words) or re.search(r"\bnot? ", words):
        return None
    keys = [word.removesuffix("s") for word in re.findall("[a-z]+", words)]
    return sorted(zip(keys, map(float, re.findall(NUMBER, words))))


def read_tasks(text: str, question: str) -> str | None:
    if re.search(r"(?i)(^|only |just |in )(one\b|1 (of|task|map))", text):  # That says how many, not which.
        return None
    text = re.sub(r"(?i)\(\d+ spills?\)|(?<=first) one|(?<=second) one", "", text)
    text = re.sub(r"(?i)(?<=\d) does\b", " yes", re.sub(r"(?i)\bdoes ?n[o'’]t\b", "no", text))
    words = _words(text, question).replace("task", "")
    return next((tasks for tasks, ways in WAYS_TO_SAY.items() if re.fullmatch(ways, words)), None)


def _words(text: str, question: str) -> str:
    """Without punctuation, a reason at the end, and words that add nothing, such as the question's own."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    text = re.sub(r"\b(because|since)\b.*|\bnp\.\w+|\.0+\b", "", re.sub("<([^<>]*)>", r"(\1)", text))
    text = re.sub("[a-z]+", lambda word: SAME_AS.get(word[0], word[0]), text)
    text = re.sub(TASK + " ?", r" task\1 ", text)
    tokens = re.findall(rf"(task\d+|{NUMBER})|{PUNCTUATION}|([a-z]+|\S)", text)
    filler = {"", *FILLER.split(), *re.findall("[a-z]+", question.lower())}
    return " ".join(word for word in map("".join, tokens) if word not in filler)
