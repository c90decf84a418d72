"""The job properties of a Streaming command: those that are modelled, harmless or refused."""

import math
import re
from collections.abc import Iterable
from dataclasses import fields
from difflib import get_close_matches

from ...config import MIB, Config
from ...errors import SimulatorError
from ...wording import brief

MAPS, REDUCES = "mapreduce.job.maps", Config.hadoop_property("reducers")
BLOCK_BYTES, LEAST_SPLIT_BYTES = "dfs.blocksize", "mapreduce.input.fileinputformat.split.minsize"
COMPARATOR = "mapreduce.job.output.key.comparator.class"
COMPARATOR_OPTIONS = "mapreduce.partition.keycomparator.options"
PARTITIONER, PARTITIONER_OPTIONS = "mapred.partitioner.class", "mapreduce.partition.keypartitioner.options"
PARTITION_FIELDS = "num.key.fields.for.partition"
KEY_SEPARATOR = "mapreduce.map.output.key.field.separator"
OUTPUT_SEPARATOR = "mapreduce.output.textoutputformat.separator"
REDUCE_INPUT_SEPARATOR = "stream.reduce.input.field.separator"
SEPARATOR, KEY_FIELDS = "stream.{}.output.field.separator", "stream.num.{}.output.key.fields"
TIMEOUT = "mapreduce.task.timeout"

SETTINGS = {s.name: s.metadata["properties"] for s in fields(Config) if s.name not in ("api", "split_bytes")}
NEW_NAMES = {old: new for new, *others in SETTINGS.values() for old in others} | {
    "mapred.map.tasks": MAPS,
    "dfs.block.size": BLOCK_BYTES,
    "mapred.min.split.size": LEAST_SPLIT_BYTES,
    "mapred.output.key.comparator.class": COMPARATOR,
    "mapred.text.key.comparator.options": COMPARATOR_OPTIONS,
    "mapred.text.key.partitioner.options": PARTITIONER_OPTIONS,
    "map.output.key.field.separator": KEY_SEPARATOR,
    "mapred.textoutputformat.separator": OUTPUT_SEPARATOR,
    "mapred.task.timeout": TIMEOUT,
}
FROM_CONFIG = {MAPS, BLOCK_BYTES, LEAST_SPLIT_BYTES, *(new for new, *_ in SETTINGS.values())}
MODELLED = {
    *NEW_NAMES.values(),
    *(names[0] for names in SETTINGS.values()),
    *(pattern.format(side) for pattern in (SEPARATOR, KEY_FIELDS) for side in ("map", "reduce")),
    *(PARTITIONER, PARTITION_FIELDS, REDUCE_INPUT_SEPARATOR),
}
HADOOPS_OWN = re.compile(r"(mapreduce|mapred|stream|io|map|reduce|num|min|key|textinputformat)\.")
HARMLESS = re.compile(
    r"mapred(uce)?\.(job\.(name|queue\.?name|priority|tags|user\.name|tracker|acl-.*)|framework\.name"
    r"|.*\.(memory\.mb|java\.opts|cpu\.vcores|speculative(\.execution)?|max\.?attempts|log\.level)"
    r"|.*slowstart\.completed\.?maps|.*parallel\.?copies|client\..*|jobhistory\..*"
    r"|job\.(ubertask|jvm|reuse\.jvm|counters|running|end-notification)\..*|am\..*|.*userlog\..*"
    r"|task\.profile.*|child\.ulimit|create\.symlink|fileoutputcommitter\.algorithm\.version"
    # The old API ignores a largest split size, and a codec is used only if compression is on.
    r"|.*\.split\.maxsize|max\.split\.size|.*compress(ion)?\.(codec|type))|io\.file\.buffer\.size"
)
DEFAULT_ANYWAY = re.compile(
    r"mapred(uce)?\.(.*\.compress|compress\.map\.output)=false|stream\.non\.zero\.exit\.is\.failure=true"
    r"|stream\.(map|reduce)\.(in|out)put=text"
)


class Properties(dict[str, str]):
    """By their new names. One of the user's own is only passed on to the scripts."""

    def __init__(self, assignments: Iterable[str]) -> None:
        for name, value in map(assignment, assignments):
            self[name := NEW_NAMES.get(name, name)] = value
            harmless = HARMLESS.fullmatch(name) or DEFAULT_ANYWAY.fullmatch(f"{name}={value.lower()}")
            if HADOOPS_OWN.match(name) and not (harmless or name in MODELLED):
                close = get_close_matches(name, [*MODELLED, *NEW_NAMES], n=1, cutoff=0.9)
                fix = f"Did you mean {close[0]}?" if close else "Leave it out."
                raise SimulatorError(
                    f"The property {name} could change the result, and is not modelled. {fix}"
                )

    def number(self, name: str, default: int, least: int = 1) -> int:
        text = self.get(name, str(default)).strip()
        if not (text.isdecimal() and int(text) >= least):
            raise SimulatorError(f"{name} is {brief(text)}. Make it a whole number, {least} or more.")
        return int(text)

    def separator(self, name: str) -> str:
        """Hadoop takes it as it stands, so a backslash and a t are two characters."""
        return self.get(name) or "\t"

    def config(self, input_bytes: int) -> Config:
        """The old API cuts its splits by a wished-for number of maps, which is 1 on a single machine."""
        config = Config.from_hadoop({new: self[new] for new, *_ in SETTINGS.values() if new in self})
        size, maps = self.number(BLOCK_BYTES, 128 * MIB), self.number(MAPS, 1, least=0)
        if maps > 1:
            size = min(size, input_bytes // maps)
        return config.replace(api="old", split_bytes=max(1, size, self.number(LEAST_SPLIT_BYTES, 0, least=0)))

    def with_settings(self, config: Config, input_bytes: int) -> dict[str, str]:
        """These properties, changed so that they give `config`, but for a buffer that is not whole MiB."""
        changed = {name: value for name, value in self.items() if name not in FROM_CONFIG}
        for setting, (name, *_) in SETTINGS.items():
            value = getattr(config, setting)
            if value != getattr(Config(), setting) and setting != "buffer_bytes":
                changed[name] = str(value)
            elif value != getattr(Config(), setting) and value % MIB == 0:
                changed[name] = str(value // MIB)
        if config.split_bytes < input_bytes:  # On any file system, these two together fix the size.
            changed[MAPS] = str(math.ceil(input_bytes / config.split_bytes))
            changed[LEAST_SPLIT_BYTES] = str(config.split_bytes)
        return changed

    def passed_on(self) -> dict[str, str]:
        """Under all their names. The settings are left out, since scripts get those of the run in hand."""
        own = {name: value for name, value in self.items() if name not in FROM_CONFIG}
        return own | {old: own[new] for old, new in NEW_NAMES.items() if new in own}


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals):
        raise SimulatorError(
            f"{brief(text)} sets nothing. Write it as NAME=VALUE, with no spaces round the =."
        )
    return name.strip(), value
