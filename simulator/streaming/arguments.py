"""The arguments of `mapred streaming`, read by Hadoop's rules."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any, NoReturn

from ..errors import SimulatorError

GENERIC = {
    "-D": ("NAME=VALUE", "a job property"),
    "-files": ("A,B#NAME", "files to send to the tasks"),
    "-archives": ("A,B#NAME", "archives to send and unpack"),
    "-libjars": ("A,B", "changes nothing"),
    "-fs": ("URI", "only file:///"),
    "-jt": ("ADDRESS", "changes nothing"),
}
OWN = {
    "-input": ("PATH", "a file, a folder or a pattern"),
    "-output": ("FOLDER", "a new folder, for the part files"),
    "-mapper": ("COMMAND", None),
    "-combiner": ("COMMAND", None),
    "-reducer": ("COMMAND", "with none, records pass through; NONE means map only"),
    "-numReduceTasks": ("N", None),
    "-file": ("PATH", "a file to send to the tasks"),
    "-cmdenv": ("NAME=VALUE", "an environment variable for the scripts"),
    "-jobconf": ("NAME=VALUE", "a job property"),
    "-partitioner": ("CLASS", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"),
    "-inputformat": ("CLASS", "TextInputFormat or KeyValueTextInputFormat"),
    "-outputformat": ("CLASS", "only org.apache.hadoop.mapred.TextOutputFormat"),
    "-io": ("FORMAT", "only text"),
    "-lazyOutput": (None, "write no empty part file"),
    "-verbose": (None, "changes nothing"),
    **dict.fromkeys(["-mapdebug", "-reducedebug"], ("SCRIPT", "changes nothing")),
}
REPEATABLE = ("-D", "-jobconf", "-cmdenv", "-input", "-file")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SimulatorError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")


class _HadoopsOption(Action):
    """Also lists it in `given`, in its turn. Of an option that is not repeatable, the first counts."""

    def __call__(self, parser: ArgumentParser, options: Namespace, values: Any, _: str | None = None) -> None:
        flag, earlier = self.option_strings[0], getattr(options, self.dest)
        if flag in GENERIC and (first := next((one for one, _ in options.given if one in OWN), None)):
            parser.error(f"{flag} stands after {first}, which Hadoop refuses. Move it to the front")
        options.given.append((flag, values))
        if flag in REPEATABLE:
            setattr(options, self.dest, earlier + values)
        elif earlier is None:
            setattr(options, self.dest, values[0] if values else True)


def parse(arguments: Sequence[str]) -> Namespace:
    about = "Run a Streaming job in the simulator. Single-dash options are those of `mapred streaming`."
    parser = _Parser("combiner-lab streaming", description=about, allow_abbrev=False, add_help=False)
    add = parser.add_argument
    add("-h", "--help", "-help", "-info", action="help", help="show this text")
    add("--buffer-bytes", type=int, metavar="N", help="a small buffer, so that small input spills often")
    add("--html", metavar="FILE", help="write the player there")
    add("--check", action="store_true", help="look for a fault that only a cluster would show")
    add("--allow", action="append", default=[], metavar="ASPECT", help="with --check: this fault is meant")
    for title, flags in ("generic options, which come first", GENERIC), ("Streaming's options", OWN):
        add = parser.add_argument_group(title).add_argument
        for flag, (value, text) in flags.items():
            count: Any = "+" if flag in ("-input", "-file") else 1 if value else 0
            default: Any = [] if flag in REPEATABLE else None
            add(flag, action=_HadoopsOption, nargs=count, default=default, metavar=value, help=text)
    words = [_with_one_dash(word) for word in arguments]
    options, unknown = parser.parse_known_args(words, Namespace(given=[]))
    if unknown and unknown[0].startswith("-"):
        parser.error(f"the simulator has no option {unknown[0]}. If it is part of a command, quote that")
    if unknown:
        parser.error(
            f"{unknown[0]} belongs to no option. Put quotation marks round a command, "
            "no space after a comma in -files, and no space beside the = of a property"
        )
    if not options.input or not (options.output or options.check):
        parser.error("name the input with -input, and a new folder with -output (or pass --check)")
    if options.allow and not options.check:
        parser.error("--allow goes with --check")
    if options.io not in (None, "text"):
        parser.error(f"the simulator does not model -io {options.io}, only text")
    if options.fs and not options.fs.startswith(("file:", "local")):
        parser.error(f"-fs {options.fs} is not on this machine, and the simulator has no HDFS")
    return options


def _with_one_dash(word: str) -> str:
    flag, equals, value = word.partition("=")
    if flag.startswith("--") and flag[1:] in GENERIC | OWN:
        flag = flag[1:]
    if equals and flag in OWN:
        raise SimulatorError(f"Hadoop takes no = after {flag}. Write: {flag} {value}")
    return flag + equals + value
