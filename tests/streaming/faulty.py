"""For each kind of finding on scripts: the scripts, the input files, the options, and the finding's cause."""

from pathlib import Path

from simulator.teaching.checker import Cause

GROUPS = """
rows = (line.rstrip("\\n").split("\\t") for line in sys.stdin)
for key, group in itertools.groupby(rows, lambda row: row[0]):
    values = [row[-1] for row in group]
"""
SCRIPTS = {
    "add": GROUPS + "    print(key, sum(map(int, values)), sep='\\t')",
    "first": GROUPS + "    print(key, values[0], sep='\\t')",
    "skip": "next(sys.stdin)\nsys.stdout.writelines(sys.stdin)",
    "number": "for n, line in enumerate(sys.stdin):\n    print(line.split()[0], n, sep='\\t')",
    "lines": "print('largest', max(line.split()[1] for line in sys.stdin), sep='\\t')",
    "spaces": "for line in sys.stdin:\n    print(*line.split())",
    "add_spaces": GROUPS.replace('.rstrip("\\n").split("\\t")', ".split()")
    + "    print(key, len(values), sep='\\t')",
    "sample": "import random\nfor line in sys.stdin:\n    print('n', random.randrange(10**9), sep='\\t')",
    "buckets": "for line in sys.stdin:\n    print(hash(line) % 1000, 1, sep='\\t')",
    "ranked": (
        "totals = []" + GROUPS + "    totals.append((-sum(map(int, values)), key))\n"
        "for total, key in sorted(totals):\n    print(key, -total, sep='\\t')"
    ),
}
SALES = "ann\t1\nbo\t2\nann\t3\ncy\t4\nbo\t6\nann\t7\n"
TWO, FIELDS = "-D mapreduce.job.reduces=2", "-D stream.num.map.output.key.fields=2"
BY_FIELDS = "-partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
CASES = {
    Cause.DOES_NOT_REPEAT: ([SALES], "", "-mapper sample.py -reducer add.py"),
    Cause.HASH_SEED: ([SALES], "", "-mapper buckets.py -reducer add.py"),
    Cause.HEADER: (["name\tamount\n" + SALES], "", "-mapper skip.py -combiner add.py -reducer add.py"),
    Cause.CARRIES_STATE: ([SALES], "", "-mapper number.py -reducer add.py"),
    Cause.SPLITS_DO_NOT_MERGE: ([SALES], "", "-mapper lines.py -reducer add.py"),
    Cause.FIRST_OR_LAST: ([SALES], "", "-mapper cat -reducer first.py"),
    Cause.NO_TAB: ([SALES], TWO, "-mapper spaces.py -reducer add_spaces.py"),
    Cause.NO_PARTITIONER: ([SALES.replace("\n", "\t1\n")], f"{TWO} {FIELDS}", "-mapper cat -reducer add.py"),
    Cause.PARTITIONER_SPLITS_KEY: (
        [SALES.replace("\n", "\t1\n")],
        f"{TWO} {FIELDS} -D mapreduce.partition.keypartitioner.options=-k2,2",
        f"-mapper cat -reducer add.py {BY_FIELDS}",
    ),
    Cause.NEEDS_ONE_REDUCER: ([SALES], TWO, "-mapper cat -reducer 'wc -l'"),
    Cause.FAILS_ON_NO_INPUT: (["ann\t1\nann\t2\n"], TWO, "-mapper cat -reducer lines.py"),
    Cause.KEY_ORDER: ([SALES], "", "-mapper cat -combiner ranked.py -reducer add.py"),
}


def write(cause):
    """Write a case's files to the present folder, and give its arguments."""
    texts, properties, roles = CASES[cause]
    names = [name for name in SCRIPTS if f" {name}.py" in roles]
    for name in names:
        Path(f"{name}.py").write_text(f"#!/usr/bin/env python3\nimport itertools, sys\n{SCRIPTS[name]}\n")
    for number, text in enumerate(texts):
        Path(f"in-{number}.txt").write_text(text)
    sent = f"-files {','.join(f'{name}.py' for name in names)}" if names else ""
    return f"{properties} {sent} -input in-*.txt {roles}"
