"""The code beside the picture: the job's source, and the lines that emitted each record."""

import dis
import inspect
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from textwrap import dedent
from tokenize import TokenError
from typing import Any

from ...run import Run
from ...trace import events as e
from ...usercode.commands import Command, is_substep
from ...usercode.processes import script_in
from ...usercode.signatures import METHODS, PARAMETERS
from ...usercode.tracebacks import name_of
from ..labels import label
from .captions import MOST_LISTED
from .second_run import Method, lines_that_emit
from .storyboard import Listing, Running

MOST_SCRIPT_BYTES, ARGUMENT_WIDTH = 50_000, 100


class Code:
    """Tell it the trace's events in order, and it says what is running at each."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.listings: list[Listing] = []
        self._numbers: dict[Method, int] = {}
        for role in METHODS if run.config.reducers else ["mapper"]:
            part, main = getattr(run.job, role), METHODS[role]
            if is_substep(part):
                for name, method in part.methods.items():
                    self._add(_function(role, method, is_method=False), name)
            elif inspect.isclass(part):
                for name in main, "cleanup":
                    self._add(_function(role, getattr(part, name, None), is_method=True), name)
            elif isinstance(part, Command):
                self._add(_script(role, part), main, "cleanup")
            else:
                self._add(_function(role, part, is_method=False), main)

    def _add(self, listing: Listing | None, *names: str) -> None:
        if listing:
            self._numbers |= {(listing.role, name): len(self.listings) for name in names}
            self.listings.append(listing)

    def running(self, event: e.Event) -> Running | None:
        match event:
            case e.Read():
                return self._call(("mapper", "map"), event.line[1:], 0)
            case e.Cleanup():
                return self._call(("mapper", "cleanup"), (), 0)
            case e.MapOutput() | e.Output():
                line = event.record.line
                return self._call(("mapper", "map" if line else "cleanup"), line[1:] if line else (), 1)
            case e.Call():
                role = "combiner" if isinstance(event, e.Combine) else "reducer"
                if event.whole_run:
                    return self._call((role, "cleanup"), (), len(event.outputs))
                return self._call((role, "reduce"), (event.key, event.values), len(event.outputs))
        return None

    def _call(self, method: Method, arguments: Sequence[Any], records: int) -> Running | None:
        if method not in self._numbers:
            return None
        listing = self.listings[self._numbers[method]]
        lit = listing.lit if records else []
        if records and len(listing._yields) > 1:
            emitters = islice(self._emitters.get(method, ()), records)
            lit = sorted({line for emitter in emitters for line in listing._yields.get(emitter, ())}) or lit
        if arguments and is_substep(part := getattr(self._run.job, method[0])):
            arguments = part.arguments(*arguments)
        named = [f"{name} = {_argument(given)}" for name, given in zip(listing._parameters, arguments)]
        return Running(self._numbers[method], lit, named)

    @cached_property
    def _emitters(self) -> dict[Method, Iterator[int]]:
        """Needed only by a function that yields in several places."""
        wanted = [method for method, at in self._numbers.items() if len(self.listings[at]._yields) > 1]
        return {method: iter(lines) for method, lines in lines_that_emit(self._run, wanted).items()}


def _argument(given: Any, width: int = ARGUMENT_WIDTH) -> str:
    """Text is in quotes, as Python writes it. Values that are left out are counted."""
    if not isinstance(given, list) or width < ARGUMENT_WIDTH:
        return label(repr(given) if isinstance(given, str) else given, width)
    shown = given if len(given) <= MOST_LISTED else given[: MOST_LISTED - 1]
    more = f", … {len(given) - len(shown)} more" if len(shown) < len(given) else ""
    return f"[{', '.join(_argument(value, width // 4) for value in shown)}{more}]"


def _function(role: str, part: Any, is_method: bool) -> Listing | None:
    function: Any = inspect.unwrap(part.func if isinstance(part, partial) else part)
    try:
        function = function if hasattr(function, "__code__") else function.__call__
        code = function.__code__
        lines, first = inspect.getsourcelines(code)
    except (AttributeError, OSError, SyntaxError, TokenError):
        return None
    if code.co_name.strip("<>") not in "".join(lines):  # Its file has been edited since it was imported.
        return None
    places = (step.positions for step in dis.get_instructions(code) if step.opname == "YIELD_VALUE")
    yields = {
        place.lineno: range(place.lineno - first, place.end_lineno - first + 1)
        for place in places
        if place and place.lineno and place.end_lineno
    }
    if len(yields) > 1 and hasattr(part, "__wrapped__"):  # A second run would see its decorator's lines.
        yields = {}
    parameters = inspect.signature(part).parameters.values()
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    if is_method:
        del names[:1]
    text = dedent("".join(lines).expandtabs(4)).splitlines()
    lit = next(iter(yields.values())) if len(yields) == 1 else range(len(text))
    return Listing(role, name_of(function), text, list(lit), names or PARAMETERS[role], yields)


def _script(role: str, command: Command) -> Listing:
    """The script that the command names, or else the command itself."""
    if not (path := script_in(command.line, command.folder)):
        return Listing(role, "command", command.line.splitlines(), lit=[])
    with path.open("rb") as file:
        text = file.read(MOST_SCRIPT_BYTES).decode("utf-8-sig", "replace")
    return Listing(role, path.name, text.expandtabs(4).splitlines(), lit=[])
