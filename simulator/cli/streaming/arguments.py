"""From the arguments of `mapred streaming` to a job and its input."""

import glob
import re
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from ...engine.key_fields import KeyFields
from ...errors import SimulatorError
from ...job import Job
from ...usercode.commands import Command, as_variables
from . import properties as p

NO_REDUCER = "NONE"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SimulatorError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")


def parse(arguments: Sequence[str]) -> Namespace:
    about = "Run a Streaming job in the simulator. Single-dash options are those of `mapred streaming`."
    parser = _Parser("combiner-lab streaming", description=about, allow_abbrev=False, add_help=False)
    add = parser.add_argument
    several: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    add("-h", "--help", "-help", "-info", action="help", help="show this text")
    add("-input", **several, required=True, metavar="PATH", help="a file, a folder or a pattern")
    add("-output", type=local_path, metavar="FOLDER", help="a new folder, for the part files")
    add("-mapper", required=True, metavar="COMMAND")
    add("-combiner", metavar="COMMAND")
    add("-reducer", metavar="COMMAND", help="with none, records pass through; NONE means map only")
    add("-numReduceTasks", metavar="N")
    add("-file", "-files", **several, metavar="PATH", help="for the scripts' folder; a,b#name for several")
    add("-cmdenv", **several, metavar="NAME=VALUE", help="an environment variable for the scripts")
    add("-partitioner", metavar="CLASS", help="KeyFieldBasedPartitioner or HashPartitioner")
    add("-D", "-jobconf", **several, metavar="NAME=VALUE", help="a job property")
    add("-inputformat", default="TextInputFormat", metavar="CLASS", help="only TextInputFormat")
    add("-outputformat", default="TextOutputFormat", metavar="CLASS", help="only TextOutputFormat")
    add("-verbose", action="store_true", help="changes nothing")
    add("--buffer-bytes", type=int, metavar="N", help="a small buffer, so that small input spills often")
    add("--html", metavar="FILE", help="write the player there")
    add("--check", action="store_true", help="look for a fault that only a cluster would show")
    add("--allow", action="append", default=[], metavar="ASPECT", help="with --check: this fault is meant")
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        parser.error(
            f"the simulator does not model {unknown[0]}. Leave it out, or put quotation marks round a command"
        )
    if not (options.output or options.check):
        parser.error("name a new folder with -output, or pass --check")
    if options.allow and not options.check:
        parser.error("--allow goes with --check")
    options.given = [("-files", [",".join(options.file)])] if options.file else []
    options.given += [("-cmdenv", [given]) for given in options.cmdenv]
    options.given += [
        (f"-{role}", [getattr(options, role)])
        for role in ("mapper", "combiner", "reducer")
        if getattr(options, role)
    ]
    _java_class(options.inputformat, "TextInputFormat")
    _java_class(options.outputformat, "TextOutputFormat")
    return options


def properties_of(options: Namespace) -> p.Properties:
    """As in Hadoop, an option wins over a property."""
    reducers = "0" if options.reducer == NO_REDUCER else options.numReduceTasks
    flags = {p.REDUCES: reducers, p.PARTITIONER: options.partitioner}
    return p.Properties(
        [*options.D, *(f"{name}={value}" for name, value in flags.items() if value is not None)]
    )


def local_path(name: str) -> str:
    if re.match(r"(?!file:)\w\w+://", name):
        raise SimulatorError(
            f"{name} is not on this machine, and the simulator has no HDFS. Use a local path."
        )
    return name.removeprefix("file://").removeprefix("file:")


def _alternatives(pattern: str) -> list[str]:
    """Hadoop's patterns have {a,b}, which Python's lack."""
    if not (braces := re.fullmatch(r"(.*)\{([^{}]*)\}(.*)", pattern)):
        return [pattern]
    return [one for choice in braces[2].split(",") for one in _alternatives(braces[1] + choice + braces[3])]


def input_paths(options: Namespace) -> Iterator[Path]:
    for given in options.input:
        for name in map(local_path, [given] if Path(given).exists() else re.split(r",(?![^{]*\})", given)):
            found = {Path(path) for pattern in _alternatives(name) for path in glob.glob(pattern)}
            paths = [Path(name)] if name and Path(name).exists() else sorted(found)
            if not paths:
                raise SimulatorError(
                    f"The input {name} does not exist. A relative path starts from {Path.cwd()}."
                )
            # Hadoop skips _SUCCESS and its like.
            yield from (path for path in paths if path == Path(name) or path.name[0] not in "._")


def working_folder(options: Namespace, scratch: Path) -> Path:
    """The present folder or, if files are sent along, one in which those stand beside all that it holds."""
    for entry in (entry for listed in options.file for entry in listed.split(",")):
        path, _, alias = entry.partition("#")
        source, target = Path(local_path(path)), scratch / Path(alias or path).name
        try:
            shutil.copytree(source, target) if source.is_dir() else shutil.copy(source, target)
        except OSError as error:
            raise SimulatorError(f"Cannot send {path} along with the job: {error.strerror}.") from None
    if not options.file:
        return Path()
    for local in Path.cwd().iterdir():
        with suppress(OSError):  # Its name is taken, or this is Windows.
            (scratch / local.name).symlink_to(local)
    return scratch


def job_of(options: Namespace, properties: p.Properties, folder: Path) -> Job:
    environment = as_variables(properties.passed_on()) | dict(map(p.assignment, options.cmdenv))
    seconds = properties.number(p.TIMEOUT, 0, least=0) / 1000 or None

    def command(line: str | None, side: str) -> Any:
        if line is None or (side == "reduce" and line.rpartition(".")[2] in (NO_REDUCER, "IdentityReducer")):
            return None
        if not line:
            raise SimulatorError("A command is empty. Name a script, or leave its option out.")
        if line == "aggregate" or line.startswith("org.apache."):
            raise SimulatorError(f"{line} is a Java class, which the simulator does not run. Use a script.")
        return Command(
            line,
            key_fields=properties.number(p.KEY_FIELDS.format(side), 1),
            separator=properties.separator(p.SEPARATOR.format(side)),
            input_separator=properties.separator(p.REDUCE_INPUT_SEPARATOR),
            folder=folder,
            environment=environment,
            seconds=seconds,
        )

    # The combiner's lines are cut as the reducer's are, not as the mapper's.
    job = Job(
        command(options.mapper, "map"),
        command(options.reducer, "reduce"),
        command(options.combiner, "reduce"),
    )
    separator = properties.separator(p.KEY_SEPARATOR)
    partitioner = properties.get(p.PARTITIONER, "HashPartitioner")
    if _java_class(partitioner, "HashPartitioner", "KeyFieldBasedPartitioner") != "HashPartitioner":
        leading = properties.number(p.PARTITION_FIELDS, 0, least=0)
        ranges = f"-k1,{leading}" if leading else properties.get(p.PARTITIONER_OPTIONS, "")
        job = job.replace(partitioner=KeyFields(ranges, separator).partition)
    if p.COMPARATOR in properties:
        _java_class(properties[p.COMPARATOR], "KeyFieldBasedComparator")
        job = job.replace(sort_key=KeyFields(properties.get(p.COMPARATOR_OPTIONS, ""), separator).sort_key)
    return job


def _java_class(name: str, *modelled: str) -> str:
    if (short := name.strip().rpartition(".")[2]) not in modelled:
        raise SimulatorError(
            f"The simulator does not model the class {name}. It has {' and '.join(modelled)}."
        )
    return short
