"""Every _init and _final method, pickled sets, a file option, the environment, and a map-only last step."""

from collections import Counter

from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob
from mrjob.protocol import JSONValueProtocol, PickleProtocol
from mrjob.step import MRStep


class Letters(MRJob):
    INTERNAL_PROTOCOL, OUTPUT_PROTOCOL = PickleProtocol, JSONValueProtocol

    def __init__(self, args=None):
        super().__init__(args)
        self.lengths = Counter()

    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--skip")

    def mapper_init(self):
        with open(self.options.skip) as file:
            self.skipped = file.read().split()
        yield 0, {0}

    def mapper(self, _, line):
        self.lengths.update(len(word) for word in line.split() if word not in self.skipped)

    def mapper_final(self):
        for length in self.lengths:
            yield length % 2, {length}

    def union(self, key, sets):
        yield key, set().union(*sets)

    def nothing(self):
        pass

    def label(self, key, lengths):
        yield None, {jobconf_from_env("letters.label"): key, "lengths": sorted(lengths)}

    def steps(self):
        mapping = {name: getattr(self, name) for name in ("mapper_init", "mapper", "mapper_final")}
        ends = {
            f"{role}_{end}": self.nothing for role in ("combiner", "reducer") for end in ("init", "final")
        }
        return [
            MRStep(**mapping, **ends, combiner=self.union, reducer=self.union),
            MRStep(mapper=self.label, jobconf={"letters.label": "odd"}),
        ]


if __name__ == "__main__":
    Letters.run()
