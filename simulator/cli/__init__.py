"""The `combiner-lab` command. Each of its commands is a module with a `main(arguments)`."""

import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from ..errors import FunctionError, LimitExceeded, SimulatorError
from ..trace.progress import SHOWS_BAR

JOB_FAILED, REFUSED, INTERRUPTED = 1, 2, 130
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
    listed = "".join(f"\n  {command:10} {about}" for command, (_, about) in COMMANDS.items())
    usage = f"Usage: combiner-lab COMMAND [ARGUMENTS], or COMMAND --help\n{listed}"
    if name in ("-h", "--help"):
        print(usage)
        return 0
    bar = SHOWS_BAR.set(sys.stderr.isatty())  # In a log, it would bury the messages.
    try:
        if name not in COMMANDS:
            raise SimulatorError(f"There is no command {name!r}. {usage}")
        module, _ = COMMANDS[name]
        return int(import_module(f"simulator.{module}").main(rest))
    except SimulatorError as error:
        print(error.problem, file=sys.stderr)
        return JOB_FAILED if isinstance(error, FunctionError | LimitExceeded) else REFUSED
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    finally:
        SHOWS_BAR.reset(bar)
