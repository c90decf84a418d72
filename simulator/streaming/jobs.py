"""From a command's options and properties to a `Job`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..engine.key_fields import KeyFields
from ..errors import SimulatorError
from ..job import Job, pass_through
from ..usercode.commands import Command, as_variables
from . import properties as p

FOR_EVER = 1e9
"""In seconds, for a timeout that is turned off."""
OLD_API = "org.apache.hadoop.mapred."
IDENTITY_MAPPER, IDENTITY_REDUCER = f"{OLD_API}lib.IdentityMapper", f"{OLD_API}lib.IdentityReducer"
INPUT_FORMATS = [start + kind + "TextInputFormat" for start in (OLD_API, "") for kind in ("", "KeyValue")]
PARTITIONERS = f"{OLD_API}lib.HashPartitioner", f"{OLD_API}lib.KeyFieldBasedPartitioner"
COMPARATORS = (
    f"{OLD_API}lib.KeyFieldBasedComparator",
    "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
)


def job_of(options: Namespace, properties: p.Properties, folder: Path, reducers: int) -> Job:
    environment = as_variables(properties.passed_on())
    # Hadoop joins all the -cmdenv with spaces, and cuts them there again.
    environment |= dict(word.split("=", 1) for word in " ".join(options.cmdenv).split(" ") if "=" in word)
    seconds = None
    if p.TIMEOUT in properties:
        seconds = properties.number(p.TIMEOUT, 0, least=0) / 1000 or FOR_EVER

    def command(line: str, side: str, **more: Any) -> Command:
        settings: dict[str, Any] = {
            "key_fields": properties.number(p.KEY_FIELDS.format(side), 1, least=0) or 1,
            "separator": properties.separator(p.SEPARATOR.format(side)),
            "input_separator": properties.separator(p.INPUT_SEPARATOR.format(side)),
            "may_fail": properties.is_(p.EXIT_IS_FAILURE, "false"),
        }
        script = _script(line, options.file)
        return Command(script, folder=folder, environment=environment, seconds=seconds, **settings | more)

    reducer = combiner = key_end = None
    if reducers and options.reducer not in (None, IDENTITY_REDUCER):
        reducer = command(options.reducer, "reduce")
    if reducers and options.combiner is not None:  # Its lines are cut as the reducer's, not the mapper's.
        combiner = (
            pass_through if options.combiner == IDENTITY_REDUCER else command(options.combiner, "reduce")
        )
    if options.outputformat:
        p.java_class(options.outputformat, f"{OLD_API}TextOutputFormat")
    if "KeyValue" in p.java_class(options.inputformat or INPUT_FORMATS[0], *INPUT_FORMATS):
        key_end = properties.separator(p.INPUT_KEY_END)[0]
    if options.mapper not in (None, IDENTITY_MAPPER):
        mapper = command(options.mapper, "map", input_key_end=key_end)
    elif key_end and (reducer or not reducers):
        mapper = command("cat", "map", key_fields=1, separator=key_end)
    else:
        raise SimulatorError(
            "The simulator runs IdentityMapper, which is the default, only on KeyValueTextInputFormat and "
            "before a script. On plain text its keys are byte offsets, which fail a Streaming reducer. "
            "To pass lines through, write -mapper cat."
        )
    return _with_key_fields(Job(mapper, reducer, combiner), properties, reducers)


def _with_key_fields(job: Job, properties: p.Properties, reducers: int) -> Job:
    separator = properties.separator(p.KEY_SEPARATOR)
    if "KeyField" in p.java_class(properties.get(p.PARTITIONER, PARTITIONERS[0]), *PARTITIONERS):
        leading = properties.number(p.PARTITION_FIELDS, 0, least=0)
        ranges = f"-k1,{leading}" if leading else properties.get(p.PARTITIONER_OPTIONS, "")
        job = job.replace(partitioner=KeyFields(ranges, separator).partition)
    if reducers and p.COMPARATOR in properties:
        p.java_class(properties[p.COMPARATOR], *COMPARATORS)
        job = job.replace(sort_key=KeyFields(properties.get(p.COMPARATOR_OPTIONS, ""), separator).sort_key)
    return job


def _script(line: str, sent_by_file: list[str]) -> str:
    if not line:
        raise SimulatorError("A command is empty. Name a script.")
    if line in ("aggregate", "IdentityMapper", "IdentityReducer") or line.startswith("org.apache."):
        p.java_class(line, IDENTITY_MAPPER, IDENTITY_REDUCER)
    # Hadoop drops the folder from a program that -file sends, but not from one that -files sends.
    program, space, rest = line.partition(" ")
    if Path(program).resolve() in (Path(path).resolve() for path in sent_by_file):
        return Path(program).name + space + rest
    return line
