"""Lesson 11 compares its cells with their recording as it runs. This checks what it says beyond them."""

import os
import subprocess
from pathlib import Path

from simulator.real.installation import NO_LEFTOVERS, classpath, jdk_program
from simulator.real.spark import local_spark
from simulator.teaching import BOOK, check, recorded
from simulator.teaching.material import book_words


def test_the_recorded_counts_are_sparks_own_shuffle_metric(installed, tmp_path):
    """In Java, because for Python the metric counts pickled batches of records."""
    lines = BOOK.read_text("utf-8").splitlines()
    quarter = len(lines) // 4
    pieces = (book_words(0, "\n".join(lines[at : at + quarter])) for at in range(0, len(lines), quarter))
    (tmp_path / "pieces").write_text("".join(" ".join(word for word, _ in piece) + "\n" for piece in pieces))
    jars = f"{Path(classpath()[0]).parent / '*'}{os.pathsep}."
    source = Path(__file__).with_name("ShuffleRecords.java")
    options = {"cwd": tmp_path, "env": os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}, "text": True}
    subprocess.check_output([jdk_program("javac"), "-proc:none", "-cp", jars, "-d", ".", source], **options)
    opens = [f"--add-opens=java.base/{part}=ALL-UNNAMED" for part in ("sun.nio.ch", "java.nio", "java.util")]
    command = [jdk_program("java"), NO_LEFTOVERS, *opens, "-cp", jars, source.stem, "pieces"]
    metrics = [int(line) for line in subprocess.check_output(command, **options).split()]
    assert metrics == list(dict(recorded("spark-lesson-11"))["on_the_book"].values())


def test_the_checker_quotes_what_spark_gives(installed):
    with local_spark() as spark:
        partitions = spark.parallelize([[8, 1, 7], [9, 4]], 2)
        waits = partitions.flatMap(lambda part: [("wait", wait) for wait in part])
        answer = (0, 0), lambda p, wait: (p[0] + (wait > 6), p[1] + 1), lambda p, q: (p[0] + q[0], p[1] + 1)
        late, size = waits.aggregateByKey(*answer).values().first()
    feedback = check("late share", *answer, lambda pair: pair[0] / pair[1])
    assert "[8, 1, 7] sends" in feedback.message and "[9, 4] sends" in feedback.message
    assert f"The answer is {late / size}," in feedback.message
