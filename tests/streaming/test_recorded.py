"""The command line equals 100 runs that were recorded on real Hadoop Streaming."""

import gzip
import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
LINES = (HERE / "named.jsonl").read_bytes() + gzip.decompress((HERE / "random.jsonl.gz").read_bytes())


def cases():
    for number, case in enumerate(map(json.loads, LINES.splitlines())):
        yield pytest.param(case, id=case["name"], marks=[pytest.mark.slow] if number % 8 else [])


@pytest.mark.parametrize("case", list(cases()))
def test_case(case, folder, streaming):
    arguments, expected = ["--buffer-bytes", str(case["buffer_bytes"]), *case["args"]], case["expected"]
    for number, text in enumerate(case["inputs"]):
        (folder / f"input-{number}").write_bytes(text.encode())
        arguments += ["-input", f"input-{number}"]
    done = streaming([*arguments, "-output", "out"])
    assert (done.status, done.parts) == (int("error" in expected), expected.get("parts", []))
    counters = {name: int(total) for name, total in re.findall(r"(?m)^\t\t(.+?) ?=(\d+)$", done.out)}
    assert counters.items() >= expected.get("counters", {}).items()
