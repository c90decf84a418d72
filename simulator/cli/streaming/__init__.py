"""`combiner-lab streaming`: run the very command that would go to a cluster."""

import re
import signal
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from ...counters import FRAMEWORK
from ...engine.splits import cut_splits
from ...errors import LimitExceeded, SimulatorError
from ...files.inputs import load
from ...files.parts import refuse_existing, write_folder
from ...job import Runners
from ...run import Run
from ...simulation import simulate
from ...streaming import properties as p
from ...streaming.arguments import parse
from ...streaming.jobs import job_of
from ...usercode.processes import stop_all
from .. import INTERRUPTED
from . import notes, paths

NOT_FOUND = re.compile("No such file|No module named|not found|can.?t open|cannot open|(not|neither) in /")


def main(arguments: Sequence[str]) -> int:
    sent: dict[str, tuple[Path, bool]] = {}
    with ExitStack() as undo:
        for name in "SIGTERM", "SIGHUP", "SIGQUIT":  # Scripts are stopped too, as on Ctrl+C.
            if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
                undo.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        undo.callback(stop_all)
        try:
            options = parse(arguments)
            _print_notes(notes.on_options(options))
            sent = paths.sent_files(options)
            return _run(options, sent, Path(undo.enter_context(TemporaryDirectory(prefix="combiner-lab-"))))
        except SimulatorError as error:
            if sent and NOT_FOUND.search(error.problem):
                error.add_line(
                    f"A task sees only what is sent, with no folder in its name: {', '.join(sorted(sent))}. "
                    "List all that it needs in one -files. "
                    'To import a module that is sent, first call sys.path.append(".").'
                )
            raise


def _run(options: Namespace, sent: dict[str, tuple[Path, bool]], scratch: Path) -> int:
    output, properties = paths.local_path(options.output or ""), p.Properties(options)
    if options.output:
        refuse_existing(output)
    files = load(list(paths.input_paths(options, properties.is_(p.RECURSIVE, "true"))))
    if options.html:
        paths.check_html(options.html, [*(f.path for f in files if f.path), *(s for s, _ in sent.values())])
    config = properties.config(sum(len(file.data) for file in files))
    if options.buffer_bytes is not None:
        config = config.replace(buffer_bytes=options.buffer_bytes)
    folder = paths.task_folder(sent, scratch) if sent else Path()
    job = job_of(options, properties, folder, config.reducers)
    Runners(job, config, lambda *_: None)  # A missing script is refused here.
    paths.refuse_unsent(chain(*notes.command_lines(job)), sent)
    _print_notes(chain(notes.on_properties(properties, job), notes.on_scripts(job, folder, bool(sent))))
    status = 0
    if options.check:
        from .check import check

        status = check(job, files, config, options)
        if status == INTERRUPTED or not options.output:
            return status
    run = simulate(job, files, config, trace=bool(options.html) and not options.check)
    if (own := len(run.counters.keys() - FRAMEWORK)) > (most := properties.number(p.MOST_COUNTERS, 120)):
        raise LimitExceeded(f"The scripts use {own:,} counters, and Hadoop fails a job with over {most}.")
    _write_parts(run, output, properties, options.lazyOutput)
    if not options.check:  # The verdict would be lost above the counters.
        _print_notes(notes.on_combiners_keys(run))
        print(run.counters)
    print(f"Output directory: {output}")
    if run.traced:
        run.to_html(options.html)
        print(f"Wrote {options.html}.", file=sys.stderr)
    return status


def _print_notes(texts: Iterable[str]) -> None:
    for text in texts:
        print(f"Note: {text}", file=sys.stderr)


def _write_parts(run: Run, folder: str, properties: p.Properties, lazily: bool) -> None:
    parts = run.part_lines(properties.separator(p.OUTPUT_SEPARATOR))
    names, suffix = list(parts), ".gz" if properties.is_(p.COMPRESS, "true") else ""
    if not run.config.reducers:
        names = [names[split.hadoops_number] for split in cut_splits(run.inputs, run.config, run.limits)]
    written = {}
    for name, lines in zip(names, parts.values()):
        if (first := next(lines, b"")) or not lazily:
            written[name + suffix] = chain([first], lines)
    write_folder(folder, written)
