"""Two steps, with FILES, SORT_VALUES beside a combiner, a passthrough option and counters."""

from itertools import islice

from mrjob.job import MRJob
from mrjob.step import MRStep


class Rarest(MRJob):
    FILES = ("skipped.txt",)
    SORT_VALUES = True

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--most", type=int, default=1)

    def load(self):
        with open("skipped.txt") as file:
            self.skipped = file.read().split()

    def words(self, _, line):
        for word in line.split():
            if word in self.skipped:
                self.increment_counter("Words", "Skipped")
            else:
                yield word, 1

    def add(self, word, counts):
        yield word, sum(counts)

    def gather(self, word, counts):
        yield None, (sum(counts), word)

    def first(self, _, counted):
        self.increment_counter("Words", "Rankings")
        for times, word in islice(counted, self.options.most):
            yield word, times

    def steps(self):
        counting = MRStep(mapper_init=self.load, mapper=self.words, combiner=self.add, reducer=self.gather)
        return [counting, MRStep(reducer=self.first)]


if __name__ == "__main__":
    Rarest.run()
