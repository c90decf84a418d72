"""Whole commands end as they did on real Hadoop Streaming, those that failed included.

A case's `expected` is its part files and counters, or null if it failed. `any_order` marks one with ties.
`may_refuse` marks one that need not be modelled, and REFUSED names those of them that are not.
"""

import gzip
import json
import re
from pathlib import Path

import pytest

COUNTER = (
    r"Map (?:in|out)put records|Map output bytes|(?:Combine|Reduce) (?:in|out)put records|Reduce input groups"
)
TAKES_SECONDS = re.compile("timeout|progress|large|much|whatever|merge")
REFUSED = {
    "aggregate",
    "combiner-not-sent-and-never-started",
    "comparator-of-text",
    "identity-mapper",
    "pipe-is-only-a-word",
    "timeout-is-no-number",
}


def read(path):
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def cases():
    for path in sorted(Path(__file__).with_name("commands").iterdir()):
        for number, case in enumerate(map(json.loads, read(path).splitlines())):
            slow = number % 20 if "random" in path.name else number % 3 or TAKES_SECONDS.search(case["name"])
            name = f"{path.name.partition('.')[0]}/{case['name']}"
            yield pytest.param(case, id=name, marks=[pytest.mark.slow] if slow else [])


@pytest.mark.parametrize("case", list(cases()))
def test_command(case, folder, streaming):
    for name, content in case["files"].items():
        text, times = content if isinstance(content, list) else (content, 1)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = (text * times).encode()
        (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    done = streaming(case["args"])
    if case["expected"] is None or (case.get("may_refuse") and case["name"] in REFUSED):
        assert done.status in ((2,) if case["expected"] else (1, 2))
        assert done.err and not (folder / "out").exists()
        return
    assert done.status == 0, done.err
    parts = {part.name: read(part) for part in folder.glob("out/part-*")}
    counters = {name: int(n) for name, n in re.findall(rf"\t({COUNTER}|Lab_\w+)=(-?\d+)", done.out) if int(n)}
    if case.get("any_order"):
        parts = {name: "".join(sorted(text.splitlines(True))) for name, text in parts.items()}
        counters.pop("Reduce input groups", None)
    assert {"parts": parts, "counters": counters} == case["expected"]


def test_the_readme_counts_them():
    every, refused = len(list(cases())), len(REFUSED)
    readme = Path(__file__).parents[2].joinpath("README.md").read_text("utf-8")
    assert (
        f"Of {every} recorded" in readme
        and f"ends {every - refused} as Hadoop does and refuses {refused}." in readme
    )
