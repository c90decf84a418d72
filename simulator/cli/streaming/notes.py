"""What is legal in a Streaming command, but seldom what was meant."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain
from pathlib import Path

from ...engine.key_fields import KeyFields
from ...job import Job
from ...run import Run
from ...simulation import simulate
from ...streaming import properties as p
from ...streaming.arguments import REPEATABLE
from ...usercode.commands import Command
from ...usercode.processes import first_line, words_of
from ...wording import amount
from .paths import of_this_machine


def on_options(options: Namespace) -> Iterator[str]:
    for flag, count in Counter(flag for flag, _ in options.given).items():
        if count > 1 and flag not in REPEATABLE:
            yield f"Hadoop uses only the first {flag}."
    for word in [*options.D, *" ".join(options.cmdenv).split()]:
        if "=" not in word:
            yield f"Hadoop ignores {word}: it needs NAME=VALUE, and ends a -cmdenv at a space."


def on_properties(properties: p.Properties, job: Job) -> Iterator[str]:
    for name, value in properties.items():
        if name not in p.KNOWN and (close := get_close_matches(name, p.KNOWN, n=1, cutoff=0.9)):
            yield f"{name} is only passed on to the scripts. Did you mean {close[0]}?"
        if "separator" in name and value == "\\t":
            yield f"Hadoop takes the \\t in {name} as two characters. For a tab, write $'\\t' in bash."
        if p.CHANGES_COUNTERS.fullmatch(name):
            yield f"{name} is not modelled. On Hadoop, the reducers may spill and combine at other times."
    if properties.is_(p.COMPRESS_MAP_OUTPUT, "true"):
        yield "Map output is not compressed here, so the counters of materialized and shuffle bytes differ."
    assert isinstance(job.mapper, Command)
    fields = job.mapper.key_fields
    cut_alike = properties.separator(p.KEY_SEPARATOR) == job.mapper.separator
    for name, user, needed in [
        (p.COMPARATOR_OPTIONS, job.sort_key, f"{p.COMPARATOR} names KeyFieldBasedComparator"),
        (p.PARTITIONER_OPTIONS, job.partitioner, "-partitioner names KeyFieldBasedPartitioner"),
    ]:
        if name in properties and not user:
            yield f"Hadoop ignores {name} unless {needed}."
        elif name in properties:
            ranges = KeyFields(properties[name])
            if ranges.ignored:
                yield f'Hadoop ignores {ranges.ignored} in {name}. Write it like "-k1,1 -k2,2nr".'
            if cut_alike and (field := ranges.last_start) > fields:
                setting = p.KEY_FIELDS.format("map")
                yield f"{name} names field {field}, which is not in the key: {setting} is {fields}."


def on_combiners_keys(run: Run) -> Iterator[str]:
    """The setting is named only if this run is wrong, and one with the setting is right."""
    mapper, combiner = run.job.mapper, run.job.combiner
    if not (isinstance(mapper, Command) and isinstance(combiner, Command)):
        return
    fields = mapper.key_fields
    if combiner.key_fields != fields and run.judgement.differences:
        mended = run.job.replace(combiner=replace(combiner, key_fields=fields))
        if simulate(mended, run.inputs, run.config, trace=False).judgement.outcome == "same":
            yield (
                f"The combiner changed the answer. The mapper's keys have {amount(fields, 'field')}, but "
                f"Hadoop cuts the combiner's lines as it does the reducer's, after {combiner.key_fields}. "
                f"To keep its keys, add -D {p.KEY_FIELDS.format('reduce')}={fields}"
            )


def command_lines(job: Job) -> list[list[str]]:
    parts = job.mapper, job.combiner, job.reducer
    return [words_of(code.line) for code in parts if isinstance(code, Command)]


def on_scripts(job: Job, folder: Path, any_sent: bool) -> Iterator[str]:
    lines = command_lines(job)
    for path in dict.fromkeys(of_this_machine(chain(*lines))):
        yield f"A cluster's other machines lack {path}. Call it {path.name} in the command."
    relative = (os.path.normpath(word) for words in lines for word in words if not os.path.isabs(word))
    local = dict.fromkeys(filter(os.path.isfile, relative))
    if local and not any_sent:
        yield (
            f"A cluster's tasks see only the files that are sent. Put -files {','.join(local)} first, with "
            "any other file that the scripts read, and name each script without its folder."
        )
    for script in dict.fromkeys(folder / words[0] for words in lines):
        if script.suffix == ".py" and script.is_file() and not first_line(script).startswith(b"#!"):
            yield f"{script.name} has no #! line. It runs here, but a cluster needs: #!/usr/bin/env python3"
