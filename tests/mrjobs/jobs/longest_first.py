"""A secondary sort through JOBCONF, with two reducers and plain text as the protocol."""

from mrjob.job import MRJob
from mrjob.protocol import RawProtocol

LIBRARY = "org.apache.hadoop.mapred.lib"


class LongestFirst(MRJob):
    INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = RawProtocol
    PARTITIONER = f"{LIBRARY}.KeyFieldBasedPartitioner"

    def jobconf(self):
        return {
            "mapreduce.job.reduces": 2,
            "mapreduce.map.output.key.field.separator": "#",
            "mapreduce.partition.keypartitioner.options": "-k1,1",
            "mapreduce.job.output.key.comparator.class": f"{LIBRARY}.KeyFieldBasedComparator",
            "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr -k3,3",
        }

    def mapper(self, _, line):
        for word in line.split():
            yield f"{word[0]}#{len(word)}#{word}", "1"

    def reducer(self, key, ones):
        yield key, str(sum(map(int, ones)))


if __name__ == "__main__":
    LongestFirst.run()
