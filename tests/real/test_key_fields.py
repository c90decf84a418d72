"""Key options such as -k2,2nr mean what they do to Hadoop's own partitioner and comparator."""

import os
import subprocess
from pathlib import Path
from random import Random

import pytest

from simulator.engine.key_fields import KeyFields
from simulator.real.installation import NO_LEFTOVERS, classpath, jdk_program, missing
from tests.needs import require

OPTIONS = ["", "-n", "-r", "-nr", "-k1,1", "-k2", "-k 2,2n", "-k1,1r -k2,2nr", "-r -k1,1 -k3n,3", "-k1.2,2.1"]
# Each in one spelling: whether Hadoop ties two equal numbers can depend on the bytes round them.
NUMBERS = ["10", "-2", "007", "3.5", "3.51", "-0.25", "12ab", "99", "-10"]
WORDS = ["ab", "abc", "Bé", "東京", "10", "9"]


@pytest.mark.slow
def test_against_hadoops_classes():
    require(not missing(), missing())
    rng = Random(0)

    def key(options):
        return "\t".join(
            rng.choices(NUMBERS if "n" in options else WORDS, k=1 if options in ("-n", "-nr") else 3)
        )

    cases = [(options, key(options), key(options)) for options in rng.choices(OPTIONS, k=3000)]
    java = [jdk_program("java"), NO_LEFTOVERS, "-cp", os.pathsep.join(classpath())]
    lines = "\n".join(map("|".join, cases)).encode()
    said = subprocess.check_output([*java, Path(__file__).with_name("KeyFieldsPeer.java")], input=lines)

    def ours(options, key, other):
        fields = KeyFields(options)
        first, second = fields.sort_key(key), fields.sort_key(other)
        return f"{fields.partition(key, '', 1000)} {(second < first) - (first < second)}"

    answers = zip(cases, said.decode().splitlines(), strict=True)
    assert [(case, theirs) for case, theirs in answers if ours(*case) != theirs] == []
