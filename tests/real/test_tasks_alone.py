"""Tasks share no variables on real Spark, nor in `run_on_hadoop`."""

from collections import Counter

import nbformat

from scripts.build_lessons import SOLVED
from simulator import Job, run_on_spark, simulate
from simulator.real.spark import local_spark
from tests.recorded import jobs


def lesson_8():
    """Its job that keeps titles in a dict, which is empty again, and the job's lines."""
    cells = nbformat.read(SOLVED / "08-design-patterns.ipynb", 4).cells
    (source,) = (cell.source for cell in cells if cell.source.startswith("title_of = {}"))
    exec(source, names := {"__name__": "__main__"})
    names["title_of"].clear()
    return Job(names["note_titles"], names["plays_by_title"]), names["lines"]


def test_spark_loses_lesson_8s_title_too(installed):
    job, lines = lesson_8()
    with local_spark() as spark:
        on_spark = run_on_spark(job, spark.parallelize(lines, 1)).collect()
    assert on_spark == simulate(job, "\n".join(lines)).output == [("unknown", 2)]


def test_each_task_on_hadoop_has_its_own_variables(hadoop):
    class Mapper:
        counts = Counter()  # noqa: RUF012

        def map(self, offset, line):
            self.counts.update(line.split())

        def cleanup(self):
            yield from self.counts.items()

    assert hadoop.run(Job(Mapper, jobs.total), ["a b\n", "a c\n"]).output == [("a", 2), ("b", 1), ("c", 1)]
    assert not Mapper.counts
    job, lines = lesson_8()
    assert hadoop.run(job, "\n".join(lines)).output == [("unknown", 2)]
