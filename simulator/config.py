"""A job's settings, and their names in Hadoop."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

from .errors import SimulatorError
from .wording import brief

MIB = 1 << 20


def _setting(default: Any, *properties: str, least: int | None = None) -> Any:
    """The first property is the setting's name in Hadoop today; the rest are also read as it."""
    return field(default=default, metadata={"properties": properties, "least": least})


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        hint = " Write it with no decimal point and no e." if isinstance(value, float) else ""
        raise SimulatorError(f"{name} is {brief(value)}. Make it a whole number, {least} or more.{hint}")
    return int(value)


@dataclass(frozen=True, kw_only=True, repr=False)
class Config:
    """Hadoop's settings for one run. Give each by name, and leave out those that keep their default.

    Keyword Args:
        buffer_bytes: The size of the buffer in which a map task collects its records, from 16 bytes to
            2047 MiB. The default is 100 MiB. A tiny buffer makes a small input spill often.
        spill_percent: How full the buffer is when a spill starts, as a fraction. The default is 0.8.
        min_spills_for_combine: How many spills a task must make for the combiner to run again in their
            merge. The default is 3.
        sort_factor: How many files are merged at once. The default is 10.
        reducers: The number of reduce tasks. The default is 1. With 0 the job is map-only.
        split_bytes: How much of a file one map task reads. The default is 128 MiB.
        reduce_memory_bytes: The memory of a reduce task. The default is 1 GiB. This is the only default
            that is not Hadoop's own.
        api: Which of Hadoop's Java APIs the job uses: `"new"`, the default, or `"old"`. Under the old one,
            the combiner may also run in a reduce task.
        disk_bytes: How much disk one task may use at a time, before `DiskFull` is raised. The default,
            `None`, sets no limit.

    Examples:
        >>> from simulator import Config, Job, simulate
        >>> from simulator.teaching.examples import FABLE, total, words
        >>> simulate(Job(words, total), FABLE, Config(buffer_bytes=192, reducers=2))
        <Run: 1 map task, 3 spills, 2 reducers, 8 output records>
    """

    buffer_bytes: int = _setting(100 * MIB, "mapreduce.task.io.sort.mb", "io.sort.mb", least=16)
    spill_percent: float = _setting(0.8, "mapreduce.map.sort.spill.percent", "io.sort.spill.percent")
    min_spills_for_combine: int = _setting(
        3, "mapreduce.map.combine.minspills", "min.num.spills.for.combine", least=0
    )
    sort_factor: int = _setting(10, "mapreduce.task.io.sort.factor", "io.sort.factor", least=2)
    reducers: int = _setting(1, "mapreduce.job.reduces", "mapred.reduce.tasks", least=0)
    split_bytes: int = _setting(
        128 * MIB, "mapreduce.input.fileinputformat.split.maxsize", "mapred.max.split.size", least=1
    )
    # With less, Hadoop's shuffle limits round to the same number and the task refuses to start.
    reduce_memory_bytes: int = _setting(
        1024 * MIB, "mapreduce.reduce.memory.totalbytes", "mapred.job.reduce.total.mem.bytes", least=3
    )
    api: str = _setting("new", "mapred.mapper.new-api", "mapred.reducer.new-api")
    disk_bytes: int | None = _setting(None, "mapreduce.job.local-fs.single-disk-limit.bytes", least=0)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, least = getattr(self, setting.name), setting.metadata["least"]
            if least is not None and value is not setting.default:
                object.__setattr__(self, setting.name, whole_number(setting.name, value, least))
        if self.buffer_bytes > 2047 * MIB:
            raise SimulatorError(
                f"buffer_bytes is {self.buffer_bytes:,}. Make it at most {2047 * MIB:,} (2047 MiB), "
                "the largest buffer that Hadoop allows."
            )
        object.__setattr__(self, "spill_percent", _fraction(self.spill_percent))
        if self.api not in ("new", "old"):
            raise SimulatorError(f'api is {brief(self.api)}. Make it "new" or "old".')

    def __repr__(self) -> str:
        """The Python that makes this Config, leaving out the defaults."""
        changed = (s.name for s in fields(self) if getattr(self, s.name) != s.default)
        return f"Config({', '.join(f'{name}={getattr(self, name)!r}' for name in changed)})"

    def replace(self, **changes: Any) -> Config:
        """Make a copy with the settings in `changes` changed, as in `config.replace(reducers=2)`."""
        for name in changes:
            self.hadoop_property(name)
        return replace(self, **changes)

    @classmethod
    def hadoop_property(cls, setting: str) -> str:
        """Give Hadoop's name for a `setting`, such as `"buffer_bytes"`."""
        names: dict[str, str] = {s.name: s.metadata["properties"][0] for s in fields(cls)}
        if setting not in names:
            raise SimulatorError(f"There is no setting {brief(setting)}. Use one of: {', '.join(names)}.")
        return names[setting]

    @classmethod
    def from_hadoop(cls, properties: Mapping[str, object]) -> Config:
        """Make a Config from a dict of Hadoop's `properties`, under their new or old names.

        Examples:
            >>> from simulator import Config
            >>> Config.from_hadoop({"io.sort.mb": 1, "mapreduce.job.reduces": 4})
            Config(buffer_bytes=1048576, reducers=4)
        """
        if not isinstance(properties, Mapping):
            raise SimulatorError(f'{brief(properties)} is not a dict. Pass one like {{"io.sort.mb": 1}}.')
        known = {name: s.name for s in fields(cls) for name in s.metadata["properties"]}
        settings: dict[str, Any] = {}
        for name, given in properties.items():
            if name not in known:
                close = get_close_matches(str(name), known, n=1, cutoff=0.85)
                supported = ", ".join(cls.hadoop_property(s.name) for s in fields(cls))
                fix = f"Did you mean {close[0]}?" if close else f"Leave it out. You can set: {supported}."
                raise SimulatorError(f"The simulator does not model the property {brief(name)}. {fix}")
            value = _parse(known[name], name, str(given).strip())
            if settings.setdefault(known[name], value) != value:
                twin = next(other for other in properties if known[other] == known[name])
                raise SimulatorError(f"{twin} and {name} are one setting here, with two values. Keep one.")
        if settings.get("api") == "old":  # It ignores the largest split size.
            settings.pop("split_bytes", None)
        return cls(**settings)


def _fraction(value: object) -> float:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else 0.0
    if 0 < number <= 1:
        return number
    hint = f" For {number:g}%, write {number / 100:g}." if 1 < number <= 100 else ""
    raise SimulatorError(f"spill_percent is {brief(value)}. Make it a fraction above 0 and up to 1.{hint}")


def _parse(setting: str, name: str, text: str) -> object:
    try:
        match setting:
            case "buffer_bytes":
                return whole_number(name, int(text), least=1) * MIB
            case "spill_percent":
                return float(text)
            case "api":
                return {"true": "new", "false": "old"}[text.lower()]
            case "disk_bytes" if text == "-1":
                return None
        return int(text)
    except (KeyError, ValueError):
        wanted = {"api": "true or false", "spill_percent": "a fraction"}.get(setting, "a whole number")
        raise SimulatorError(f"{name} is {brief(text)}. Make it {wanted}.") from None


DEFAULT_CONFIG = Config()
