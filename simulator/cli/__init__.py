"""The `combiner-lab` command. Each of its commands is a module with a `main(arguments)`."""

import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from ..errors import SimulatorError

COMMANDS = {
    "streaming": ("cli.streaming", "Run Hadoop Streaming scripts, with the arguments of `mapred streaming`."),
    "mrjob": ("cli.mrjob", "Run or check a file that is written for mrjob."),
    "lessons": ("cli.lessons", "Copy the lessons to a folder, and open them in JupyterLab."),
    "site": ("cli.site", "Build the course and its manual as a static site."),
    "grade": ("cli.grade", "Mark the code that a class has handed in."),
    "homework": ("teaching.homework.answer_key", "Write the homework's answer key and sheets for a class."),
    "marks": ("teaching.homework.marks", "Mark a spreadsheet of homework answers."),
}


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # A name with an accent must not stop a command on Windows.
        sys.stdout.reconfigure(errors="backslashreplace")
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if name not in COMMANDS:
        asked = name in ("-h", "--help")
        listed = "".join(f"\n  {command:10} {about}" for command, (_, about) in COMMANDS.items())
        usage = f"Usage: combiner-lab COMMAND [ARGUMENTS], or COMMAND --help\n{listed}"
        print(
            usage if asked else f"There is no command {name!r}. {usage}", file=None if asked else sys.stderr
        )
        return 0 if asked else 2
    module, _ = COMMANDS[name]
    try:
        return int(import_module(f"simulator.{module}").main(rest))
    except SimulatorError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
