"""The job properties of a Streaming command: those that are modelled, and those that are refused."""

import re
import sys
from argparse import Namespace
from dataclasses import fields

from ..config import MIB, Config
from ..errors import SimulatorError
from ..wording import brief

MAPS, REDUCES = "mapreduce.job.maps", Config.hadoop_property("reducers")
BLOCK_BYTES, LEAST_SPLIT_BYTES = "fs.local.block.size", "mapreduce.input.fileinputformat.split.minsize"
COMPARATOR = "mapreduce.job.output.key.comparator.class"
COMPARATOR_OPTIONS = "mapreduce.partition.keycomparator.options"
PARTITIONER, PARTITIONER_OPTIONS = "mapred.partitioner.class", "mapreduce.partition.keypartitioner.options"
PARTITION_FIELDS = "num.key.fields.for.partition"
KEY_SEPARATOR = "mapreduce.map.output.key.field.separator"
OUTPUT_SEPARATOR = "mapreduce.output.textoutputformat.separator"
INPUT_SEPARATOR = "stream.{}.input.field.separator"
INPUT_KEY_END = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
SEPARATOR, KEY_FIELDS = "stream.{}.output.field.separator", "stream.num.{}.output.key.fields"
TIMEOUT, EXIT_IS_FAILURE = "mapreduce.task.timeout", "stream.non.zero.exit.is.failure"
JOB_NAME, MOST_COUNTERS = "mapreduce.job.name", "mapreduce.job.counters.max"
RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
COMPRESS_MAP_OUTPUT, MAP_CODEC = "mapreduce.map.output.compress", "mapreduce.map.output.compress.codec"
COMPRESS, CODEC = (f"mapreduce.output.fileoutputformat.compress{end}" for end in ("", ".codec"))
CODECS = "org.apache.hadoop.io.compress."

SETTINGS = {s.name: s.metadata["properties"] for s in fields(Config) if s.name not in ("api", "split_bytes")}
NEW_NAMES = {old: new for new, *others in SETTINGS.values() for old in others} | {
    "mapred.map.tasks": MAPS,
    "dfs.block.size": "dfs.blocksize",
    "mapred.min.split.size": LEAST_SPLIT_BYTES,
    "mapred.output.key.comparator.class": COMPARATOR,
    "mapred.text.key.comparator.options": COMPARATOR_OPTIONS,
    "mapred.text.key.partitioner.options": PARTITIONER_OPTIONS,
    "map.output.key.field.separator": KEY_SEPARATOR,
    "mapred.textoutputformat.separator": OUTPUT_SEPARATOR,
    "mapred.task.timeout": TIMEOUT,
    "key.value.separator.in.input.line": INPUT_KEY_END,
    "mapred.input.dir.recursive": RECURSIVE,
    "mapred.compress.map.output": COMPRESS_MAP_OUTPUT,
    "mapred.output.compress": COMPRESS,
    "mapred.output.compression.codec": CODEC,
    "mapred.job.name": JOB_NAME,
    "mapreduce.job.counters.limit": MOST_COUNTERS,
    "mapred.map.output.compression.codec": MAP_CODEC,
}
FROM_CONFIG = {MAPS, BLOCK_BYTES, "dfs.blocksize", LEAST_SPLIT_BYTES, *(new for new, *_ in SETTINGS.values())}
KNOWN = {
    *(*NEW_NAMES, *NEW_NAMES.values(), *FROM_CONFIG, PARTITIONER, PARTITION_FIELDS, EXIT_IS_FAILURE),
    *(name.format(side) for name in (SEPARATOR, KEY_FIELDS, INPUT_SEPARATOR) for side in ("map", "reduce")),
}
CHANGES_THE_RESULT = re.compile(
    r"(textinputformat\.record\.delimiter|mapred(uce)?\..*linerecordreader\.(line\.)?maxlength"
    r"|mapred(uce)?\.input\.pathfilter\.class|mapred\.output\.value\.groupfn\.class"
    r"|mapreduce\.job\.(output|combiner)\.group\.comparator\.class|mapred\.combiner\.class"
    r"|mapreduce\.job\.(inputformat|outputformat|map|reduce|partitioner)\.class"
    r"|mapred\.cache\.(files|archives)|mapreduce\.job\.cache\.(files|archives)|tmp(files|archives)"
    r"|stream\.(addenvironment|stderr\.reporter\.prefix|map\.input\.ignorekey))=.*"
    r"|stream\.(map|reduce)\.(in|out)put=(?!text$).*|(.*\.new-api|.*\.nonrecursive\.ignore\.subdirs)=true",
    re.IGNORECASE | re.DOTALL,
)
CHANGES_COUNTERS = re.compile(
    r"mapred(uce)?\..*(shuffle\..*percent|reduce\.input\.buffer.*|inmem.*threshold)"
)


class Properties(dict[str, str]):
    """By their new names. Any that is neither modelled nor refused is only passed on to the scripts."""

    def __init__(self, options: Namespace) -> None:
        """As in Hadoop, an option wins over -jobconf, that over -D, and in -D a new name over an old one."""
        generic = [text for text in options.D if "=" in text]
        generic.sort(key=lambda text: text.partition("=")[0] not in NEW_NAMES)
        for text in generic + options.jobconf:
            name, equals, value = text.partition("=")
            if not equals:
                raise SimulatorError(f"-jobconf {text} sets nothing. Write it as NAME=VALUE.")
            name = name.strip()
            self[NEW_NAMES.get(name, name)] = value
            if re.search(r"[\x01-\x08\x0b\x0c\x0e-\x1f]", value):
                raise SimulatorError(f"{name} holds a control character, which Hadoop's job.xml cannot.")
            if CHANGES_THE_RESULT.fullmatch(f"{name}={value}"):
                raise SimulatorError(
                    f"The property {name} changes how a job ends, and the simulator does not model it. "
                    "Try this command on Hadoop itself."
                )
        reducers = "0" if options.reducer == "NONE" else options.numReduceTasks
        flags = {REDUCES: reducers, PARTITIONER: options.partitioner}
        self.update((name, value) for name, value in flags.items() if value is not None)
        if self.is_(COMPRESS, "true"):
            java_class(self.get(CODEC, "DefaultCodec"), f"{CODECS}GzipCodec")
        if self.is_(COMPRESS_MAP_OUTPUT, "true") and "." not in self.get(MAP_CODEC, CODECS):
            java_class(self[MAP_CODEC], CODECS + self[MAP_CODEC])

    def is_(self, name: str, truth: str) -> bool:
        return self.get(name, "").strip().lower() == truth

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
        size = self.number(BLOCK_BYTES, self.number("dfs.blocksize", 128 * MIB))
        if (maps := self.number(MAPS, 1, least=0)) > 1:
            size = min(size, input_bytes // maps)
        least = self.number(LEAST_SPLIT_BYTES, 0, least=0)
        if least > max(1, input_bytes):  # It forbids any cut of this input, so the checker must make none.
            least = sys.maxsize
        return config.replace(api="old", split_bytes=max(1, size, least))

    def with_settings(self, config: Config, input_bytes: int) -> dict[str, str]:
        """These properties, changed so that they give `config`, but for a buffer that is not whole MiB."""
        changed = {name: value for name, value in self.items() if name not in FROM_CONFIG}
        for setting, (name, *_) in SETTINGS.items():
            if (value := getattr(config, setting)) == getattr(Config(), setting):
                continue
            if setting != "buffer_bytes":
                changed[name] = str(value)
            elif value % MIB == 0:
                changed[name] = str(value // MIB)
        if config.split_bytes < input_bytes:  # The only size that Hadoop honours on a single machine.
            changed[BLOCK_BYTES] = str(config.split_bytes)
        return changed

    def passed_on(self) -> dict[str, str]:
        """The settings are left out, since a script gets those of the run in hand."""
        usual = {TIMEOUT: "600000", JOB_NAME: "streamjob.jar"}
        return usual | {name: value for name, value in self.items() if name not in FROM_CONFIG}


def java_class(name: str, *modelled: str) -> str:
    if name.strip() in modelled:
        return name
    for full in modelled:
        if full.rpartition(".")[2] == name.strip().rpartition(".")[2]:
            raise SimulatorError(f"Hadoop Streaming cannot use the class {name}. Write {full}.")
    known = " and ".join(dict.fromkeys(full.rpartition(".")[2] for full in modelled))
    raise SimulatorError(f"The simulator does not model the Java class {name}. Here it has only {known}.")
