"""The ways in which a job goes wrong, in plain words. Each reason says only what its experiment shows."""

from enum import Enum


class Cause(Enum):
    """Each has a headline, the reason and the fix."""

    DOES_NOT_REPEAT = (
        "The job does not repeat itself",
        "Two runs on the same input differ. Hadoop runs a task again if it fails or is slow, and may mix the "
        "two results. Nothing else can be judged until that is fixed.",
        "Take out random numbers and clocks. To sample or salt, use zlib.crc32 of the line.",
    )
    HASH_SEED = (
        "The answer depends on Python's hash seed",
        "hash() of text, and the order of a set, differ in each Python process. On a cluster each task is a "
        "process of its own, and so is each new attempt at a task.",
        "Use zlib.crc32(text.encode()) in place of hash(), and sort a set before you pick from it.",
    )
    SHARED_STATE = (
        "A task needs what another task left behind",
        "On a cluster each task runs alone, and sees no variable that another task has changed, and no file "
        "that another has written.",
        "Send what the other task needs in the records. Or have each task load it for itself, from a file "
        "that is sent with the job.",
    )
    HEADER = (
        "The mapper expects the first line of each split to be the header",
        "Hadoop cuts a large file into splits, and gives each to a mapper of its own. Only the first split "
        "starts with the header, so the others lose a line of data, or never learn the columns' names.",
        "Know the header by what it says, and not by its place. Write the columns' names in your code, such "
        "as csv.DictReader's fieldnames.",
    )
    CARRIES_STATE = (
        "The mapper carries state from line to line",
        "What the mapper emits for a line depends on the lines before it. Hadoop cuts a large file into "
        "splits, and each split's mapper starts afresh.",
        "Make each line stand alone: put a line number or whatever else it needs into the input. Leave work "
        "that spans lines to the reducer.",
    )
    SPLITS_DO_NOT_MERGE = (
        "The mapper's results for parts of a file do not merge",
        "The mapper emits a summary of the lines that it has read. Hadoop cuts a large file into splits, and "
        "the summaries of those give another answer than one of the whole.",
        "Emit all that the answer needs, such as (sum, count) for a mean. Leave thresholds, rankings and "
        "other last steps to the reducer, and have it merge several summaries.",
    )
    SPLITS = (
        "The answer depends on where a file is cut",
        "Hadoop cuts a large file into splits, each for a mapper of its own. No experiment showed one cause.",
        "Make what the mapper emits for a line depend on that line alone.",
    )
    FIRST_OR_LAST = (
        "The reducer goes by the first or last value to arrive",
        "Hadoop sorts keys, but promises no order among a key's values: the first need not be the earliest.",
        "Put what decides the order, such as the time, into the value, and use min, max or sorted. Or put "
        "it into the key, for a secondary sort. If the values tie, break the tie by a rule.",
    )
    TIE = (
        "The order of the values decides which one wins",
        "The reducer picks one value, and among these it goes by the order in which they come, as in a tie. "
        "Hadoop promises no order.",
        'Break ties by a rule, such as max of (score, name). If any winner will do, allow "value order".',
    )
    ONE_SIDE_FIRST = (
        "The reducer needs one kind of value to come before the other",
        "The reducer joins two values if they come in one order, and not in the other. Hadoop promises no "
        "order among a key's values, whichever file they come from.",
        "Collect both kinds before you join them. Or put a tag for the kind into the key, so that Hadoop "
        "sorts by it.",
    )
    NO_TAB = (
        "The mapper prints no tab",
        "With no tab the whole line is the key, and lines that start alike may reach different reducers.",
        'Print a tab between the key and the value: print(key, value, sep="\\t").',
    )
    NO_PARTITIONER = (
        "The job's secondary sort has no partitioner",
        "Hadoop picks a reducer by the whole key, so keys that start alike reach different reducers. The "
        "answer is right when they stay together.",
        "Choose the reducer by the key's first part alone, with a partitioner.",
    )
    PARTITIONER_SPLITS_KEY = (
        "The partitioner splits a key",
        "The partitioner sends records that belong together to different reducers. The answer is right when "
        "they stay together.",
        "Choose the reducer only by what the reducer groups by, and never by the value.",
    )
    PARTITIONER_FAILS = (
        "The partitioner fails",
        "Hadoop calls the partitioner only when there are several reducers.",
        "Fix the error, or leave the partitioner out.",
    )
    FAILS_ON_NO_INPUT = (
        "The reducer fails when it has no input",
        "Hadoop starts every reducer, even one to which no key belongs.",
        "After the loop, emit a result only if there was a record.",
    )
    NEEDS_ONE_REDUCER = (
        "The reducer looks across keys",
        "What the reducer emits depends on which keys it is given together, as a total, a top N or a header "
        "line does. Each of several reducers sees only some of the keys.",
        "If that is meant, ask for one reducer, or merge the results in a second job. If not, look for a "
        "variable that is not reset for each key, or a key that the reducer changes.",
    )
    REDUCERS = (
        "The answer depends on the number of reducers",
        "Each reducer sees only some of the records. No experiment showed one cause.",
        "Send all that a result needs to one reducer.",
    )
    CHANGES_TYPE = (
        "The combiner changes the type",
        "Its output shares files with the mapper's, so Hadoop stops at a key or value of another type.",
        "Make the mapper and the combiner emit the same types. If the combiner needs a float or a "
        "(sum, count) pair, have the mapper emit a float or (value, 1).",
    )
    FAILS = (
        "The combiner fails on the mapper's output",
        "A combiner may be given any part of a key's values, even a single one.",
        "Fix the error, or leave that step to the reducer.",
    )
    NEEDS_COMBINER = (
        "The job needs the combiner to run",
        "The reducer counts on work that only the combiner does, but Hadoop may skip the combiner or run it "
        "on parts of a key.",
        "Move that work to the mapper or the reducer, so that the job is right with no combiner.",
    )
    LOSES_KEY_FIELD = (
        "The combiner loses a key field",
        "Hadoop cuts a combiner's lines by the reducer's key settings, not the mapper's, so the records are "
        "merged by another key, and one key's records may no longer meet.",
        "Have the mapper and the combiner print keys of one field, such as the two joined by a comma.",
    )
    CHANGES_KEY = (
        "The combiner changes the key",
        "Records are partitioned and sorted before it runs and never again, and it may not run at all.",
        "Emit exactly the key that it was given (in a script: the key, a tab, the value). Change keys in "
        "the mapper or the reducer.",
    )
    FORGETS_LAST_KEY = (
        "The combiner forgets its last key",
        "A key gets a result when another key follows it, and none when it is the last.",
        "After the loop over its input, emit the last key's result too.",
    )
    REDUCER_FORGETS_LAST_KEY = ("The reducer forgets its last key", *FORGETS_LAST_KEY[1:])
    OWN_OUTPUT = (
        "The combiner cannot take its own output",
        "One pass of it is fine, but Hadoop may combine what is already combined, and then it goes wrong.",
        "Make its output mean the same as its input: add counts up, for example, in place of counting them.",
    )
    KEY_ORDER = (
        "The combiner emits keys out of order",
        "Hadoop does not sort a combiner's output again, so one key's records no longer meet.",
        "Emit the keys in the order in which they came. Rank or sort them in the reducer.",
    )
    GROUP_SIZE = (
        "The combiner loses the group's size",
        "Its result does not say how many values it stands for, so a small group weighs like a big one.",
        "Carry the counts along, as (sum, count) for a mean, or a count for each value for a median or the "
        "commonest value, and finish in the reducer.",
    )
    VALUE_ORDER = (
        "The result depends on value order",
        "The reducer gives another answer for the same values in another order. Hadoop promises no order: "
        "spills, splits and a combiner all change it.",
        "Treat every value alike, wherever it stands. If order or a tie matters, put what decides it into "
        'the value, and sort by that. If any of the answers will do, allow "value order".',
    )
    DROPS_RECORDS = (
        "The combiner drops records too early",
        "It sees only some of a key's values, and emits nothing for records that the answer still needs.",
        "Emit a result for every key. To leave some out, filter in the reducer, which sees all the values.",
    )
    RAW_VALUES = (
        "The reducer assumes raw values",
        "The reducer goes by how many values it gets, but a combined value may stand for many.",
        "Carry a count in each value, and add those counts up in place of counting the values.",
    )
    LOOKS_ACROSS_KEYS = (
        "The combiner's result for a key depends on the other keys",
        "A key gets one result when it is alone, and another among other keys. Any key may come first in a "
        "spill.",
        "Start every key in the same way, the first one too. Look for a variable that is not reset for each "
        "key, or that starts at 0 for the first.",
    )
    DROPS_DETAIL = (
        "The combiner drops detail too early",
        "It rounds or caps a partial result, and the reducer cannot get back what was lost.",
        "Keep partial results whole and exact, and round or cap in the reducer.",
    )
    UNLIKE_REDUCER = (
        "The combiner does not merge values as the reducer does",
        "With the reducer in its place, this case comes out right, and a search finds no other fault.",
        "If the reducer is right, use it as the combiner too. Any other work belongs in the mapper or the "
        "reducer.",
    )
    REPEATS_STEP = (
        "The combiner cannot take its own output",
        "It changes even a single value, and each further pass changes it again.",
        "Do a step for each value, such as squaring, once, in the mapper. Do a final step, such as scaling, "
        "once, in the reducer. Let the combiner only merge.",
    )
    LEAVES_OUT_VALUES = (
        "The combiner leaves out values that matter",
        "It passes on only some of a key's values, and the answer depends on others that it left out.",
        "Keep every value that the reducer might choose or count, and compare values as it does. If leaving "
        "values out is part of the job, the reducer must leave them out too.",
    )
    PARTS_DO_NOT_MERGE = (
        "Partial results do not merge correctly",
        "Combining all of a key's values at once is right, but the results for parts of them merge to "
        "another answer.",
        "Keep all that the answer needs in a partial result, such as a weight, a sign, or both ends of a "
        "range, and merge each field by itself. Leave any last step to the reducer.",
    )
    UNKNOWN = (
        "The combiner changes the answer",
        "No experiment showed one cause.",
        "Change the combiner so that what a call emits means the same to the reducer as what it was given.",
    )

    def __init__(self, headline: str, reason: str, fix: str) -> None:
        self.headline, self.reason, self.fix = headline, reason, fix

    def __repr__(self) -> str:
        return str(self)


GENERAL = {
    "repeats": Cause.DOES_NOT_REPEAT,
    "shared state": Cause.SHARED_STATE,
    "splits": Cause.SPLITS,
    "value order": Cause.VALUE_ORDER,
    "reducers": Cause.REDUCERS,
    "combiner": Cause.UNKNOWN,
}
"""By aspect, what is said when no experiment shows more."""
