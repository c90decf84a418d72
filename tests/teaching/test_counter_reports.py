"""Counters as lab reports, grep and failed jobs leave them. Every text here is invented."""

import json
from itertools import zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import SimulatorError, read_counters
from tests.teaching.test_counter_dumps import JOB, OTHER, SHAPES, SUMS, TASKS, history, modern

NAMES = "Map output records", "Combine input records", "Combine output records", "Reduce input records"
PLAIN, COMBINED = dict(zip(NAMES, [48_000, 0, 0, 48_000])), dict(zip(NAMES, [48_000, 48_000, 90, 90]))


def report(row, header=("Counter", "Plain", "Combined"), runs=(PLAIN, COMBINED), extra=lambda a, b: ""):
    rows = [row.format(name, a, runs[1][name], extra(a, runs[1][name])) for name, a in runs[0].items()]
    heads = row.replace(":,", "").format(*header, "") if header else ""
    return "\n".join(["Our results:", heads, *rows, "So it helps."])


@pytest.mark.parametrize(
    "row",
    [
        "| {} | {:,} | {:,} |",
        "{}|{}|{}",
        "| **{} (count)** | `{}` | **{:,}** (measured) |",
        "| 1 | {} | word count | {} | {} |",
        "{}\t{:,}\t{:,}",
        "{:30}{:>12}{:>12}",
        "{}:    {:,}    {:,}",
        "{},{},{}",
        '"{}","{:,}","{:,}"',
        " {} ,{},{}",
        "{};{};{}",
        "{} & {:,} & {:,} \\\\ \\hline",
        "│ {} │ {} │ {} │",
        "<tr><td>{}</td><td align=right>{}</td><td>{}</td></tr>",
        "{}: {:,} -> {:,}",
        "{}: {:,} / {:,}",
        "{} {} {}",
    ],
)
def test_a_column_for_each_run(row):
    assert read_counters(report(row)) == read_counters(report(row, header=None)) == [PLAIN, COMBINED]


@given(
    st.lists(st.integers(0, 10**11), min_size=8, max_size=8),
    st.sampled_from(["| {} | {:,} | {:,} |", "{}\t{}\t{}"]),
)
def test_any_numbers_under_a_header(numbers, row):
    runs = [dict(zip(NAMES, numbers[:4])), dict(zip(NAMES, numbers[4:]))]
    assert read_counters(report(row, runs=runs)) == runs


@pytest.mark.parametrize(
    ("head", "extra"),
    [
        ("Difference", lambda a, b: b - a),
        ("Ahorro", lambda a, b: abs(b - a)),
        ("Ahorro", lambda a, b: f"{b / max(a, 1):.1%}"),
        ("Change", lambda a, b: f"{b - a:+,}"),
        ("Factor", lambda a, b: f"{a / b:.2f}"),
        ("Factor", lambda a, b: round(a / b)),
        ("Kept", lambda a, b: f"{100 * b / a:.1f}" if a else "-"),
        ("Saved", lambda a, b: f"{100 * (a - b) / a:.1f}".replace(".", ",") if a else "n/a"),
        ("Gain", lambda a, b: f"{a / max(b, 1):.0f}x"),
        ("Why", lambda a, b: "3 maps, 30 keys" * (b == 90)),
    ],
)
def test_a_column_that_was_worked_out_is_no_job(head, extra):
    dump = read_counters(report("| {} | {} | {} | {} |", ("", "Plain", "Combined", head), extra=extra))
    assert dump == [PLAIN, COMBINED]
    assert "Job 2 of 2 (Combined)" in repr(dump)


@pytest.mark.parametrize("head", ["changed", "Saving combiner", "Notebook", "Difference", "Total"])
@pytest.mark.parametrize("third", [PLAIN, COMBINED, dict(zip(NAMES, [48_000, 48_500, 590, 90]))])
def test_no_run_is_dropped_for_its_heading(head, third):
    rows = [f"{name} | {PLAIN[name]} | {COMBINED[name]} | {third[name]}" for name in NAMES]
    assert read_counters("\n".join([f"Counter | Plain | Combined | {head}", *rows])) == [
        PLAIN,
        COMBINED,
        third,
    ]


def test_a_difference_in_one_row_only():
    text = f"Counter|a|b|Saved\n{NAMES[0]}|1200|1200|-\n{NAMES[3]}|1200|80|1120"
    assert [job[NAMES[3]] for job in read_counters(text)] == [1200, 80]


def test_counts_that_pandas_saved_as_floats():
    text = f"Counter,before,after\n{NAMES[0]},1200.0,1200.0\n{NAMES[1]},,120.0\n"
    assert read_counters(text) == [{NAMES[0]: 1200}, {NAMES[0]: 1200, NAMES[1]: 120}]


@pytest.mark.parametrize("empty", ["—", "-", "--", "n/a", "not there", ""])
@pytest.mark.parametrize("bar", [" | ", "\t"])
def test_cells_with_no_number(empty, bar):
    rows = [["", "Plain", "Combined"], [NAMES[0], "48 000", "48 000"], [NAMES[1], empty, "48,000"]]
    rows += [[NAMES[2], "0", "90 (3 maps, 30 keys)"], [NAMES[3], "48,000", "**90**"]]
    plain, combined = read_counters("\n".join(map(bar.join, rows)))
    assert (plain | {NAMES[1]: 0}, combined) == (PLAIN, COMBINED) and NAMES[1] not in plain


def test_a_gap_that_could_be_in_either_column_is_refused():
    with pytest.raises(SimulatorError, match="a dash in each empty cell"):
        read_counters("Map output records    48    48\nCombine input records       48")


def test_three_runs_are_not_map_reduce_and_total():
    text = "Counter|1 MB|2 MB|4 MB\nMap output records|9|9|9\nCombine input records|0|9|9"
    assert [job["Combine input records"] for job in read_counters(text)] == [0, 9, 9]


def test_a_row_for_each_run():
    rows = [["Run", *NAMES], ["---"] * 5, ["Plain", *PLAIN.values()], ["Combined", *COMBINED.values()]]
    dump = read_counters("\n".join(f"| {' | '.join(map(str, row))} |" for row in rows))
    assert dump == [PLAIN, COMBINED] and [job.label for job in dump] == ["Plain", "Combined"]


@pytest.mark.parametrize("row", ["{:100}{}", "{}\t{}", "{:100} | {}"])
@pytest.mark.parametrize("shape", ["Hadoop 1", "Hadoop 3", "bare rows", "mrjob"])
@pytest.mark.parametrize("left_out", [None, "Launched map tasks"])
def test_dumps_side_by_side(row, shape, left_out):
    shorter = {name: number for name, number in OTHER.items() if name != left_out}
    for jobs in [JOB, shorter], [shorter, JOB]:
        columns = (SHAPES[shape](job).split("\n") for job in jobs)
        text = "\n".join(row.format(*pair) for pair in zip_longest(*columns, fillvalue=""))
        assert read_counters(text) == jobs


def test_a_job_on_each_line_and_a_job_in_two_columns():
    one, two = ([f"{name}={number}" for name, number in job.items()] for job in (PLAIN, COMBINED))
    assert read_counters("\t".join(one) + "\n" + "\t".join(two)) == [PLAIN, COMBINED]
    assert read_counters("{}    {}\n{}    {}".format(*one)) == [PLAIN]


def grep(text, *words, prefix=""):
    return "".join(f"{prefix}{line}\n" for line in text.split("\n") if any(w in line.lower() for w in words))


def records(job):
    return {name: number for name, number in job.items() if "records" in name.lower()}


def test_grep_keeps_each_jobs_id():
    log = f"Running job: job_17_0001\n{modern(JOB)}Running job: job_17_0002\n{modern(OTHER)}"
    for words in ("running", "records"), ("job_", "records", "counters"):
        dump = read_counters(grep(log, *words))
        assert dump == [records(JOB), records(OTHER)]
        assert [job.job_id for job in dump] == ["job_17_0001", "job_17_0002"]


@pytest.mark.parametrize("prefix", ["{}.log:", "logs/{}:41:"])
@pytest.mark.parametrize("shape", ["Hadoop 1", "Hadoop 3", "bare rows"])
def test_grep_over_several_files(prefix, shape):
    logs = {"plain": SHAPES[shape](PLAIN), "combined": SHAPES[shape](COMBINED)}
    text = "".join(grep(logs[f], name.lower(), prefix=prefix.format(f)) for name in NAMES for f in logs)
    dump = read_counters(text)
    assert dump == [PLAIN, COMBINED] and "combined" in dump[1].label


def test_tasks_whose_headings_grep_dropped_are_refused():
    order = "Map input", "Map output", "Combine input", "Reduce input", "Spilled"
    total = {name: SUMS[name] for start in order for name in SUMS if name.startswith(start)}
    log = (TASKS + modern(total)) * 2
    with pytest.raises(SimulatorError, match="Paste the headings too"):
        read_counters(grep(log, "records"))
    assert read_counters(grep(log, "records", "counters")) == [total, total]


@pytest.mark.parametrize("spelling", ["Map input records", "map input records", "MAP_INPUT_RECORDS"])
@pytest.mark.parametrize("first", [False, True])
def test_a_users_counter_with_a_built_in_name(spelling, first):
    group, name = f"\tcom.example.Tally\n\t\t{spelling}=7\n", spelling + " (2)" * (spelling in JOB)
    text = modern(JOB, "Counters: 14\n" + group) if first else modern(JOB) + group
    for pasted in text, text.replace("\t", ""):
        assert read_counters(pasted * 2) == [JOB | {name: 7}] * 2


def test_a_users_counter_with_a_built_in_name_in_json():
    whole = json.loads(history(JOB))
    own = {"name": "SPILLED_RECORDS", "totalCounterValue": 7, "mapCounterValue": 7, "reduceCounterValue": 0}
    whole["jobCounters"]["counterGroup"].append({"counterGroupName": "Mine", "counter": [own]})
    assert read_counters(json.dumps(whole)) == [JOB | {"SPILLED_RECORDS": 7}]


def test_beeline():
    rows = ["org.apache.tez.common.counters.TaskCounter:", "   SPILLED_RECORDS: 18", "   OUTPUT_RECORDS: 9"]
    rows += ["   REDUCE_INPUT_RECORDS: 9", "TaskCounter_Map_1_OUTPUT_Reducer_2:", "   SPILLED_RECORDS: 9"]
    [job] = read_counters("".join(f"INFO  : {row}\n" for row in rows))
    assert (job["Spilled Records"], job["OUTPUT_RECORDS"], job["Reduce input records"]) == (18, 9, 9)


def test_a_hadoop_1_history_file():
    def group(job):
        rows = "".join(f"[({n.upper().replace(' ', '_')})({n})({number})]" for n, number in job.items())
        return rf'COUNTERS="{{(org\.apache\.hadoop\.mapred\.Task$Counter)(Map-Reduce Framework){rows}}}"'

    task = f'Task TASKID="task_201001010000_0001_m_000000" TASK_STATUS="SUCCESS" {group(PLAIN)} .\n'
    total = f'Job JOBID="job_201001010000_0001" JOB_STATUS="SUCCESS" {group(COMBINED)}'
    for text in total, task + total, f"{task}{total} MAP_{group(PLAIN)} REDUCE_{group(PLAIN)} .":
        [job] = read_counters(text)
        assert job == COMBINED and job.job_id == "job_201001010000_0001"


@pytest.mark.parametrize(
    "number",
    [
        "25 million",
        "25 M",
        "25M",
        "25 k",
        "2.5e7",
        "~25,000",
        "25 GB",
        "25 Mio.",
        "25 Mrd",
        "25 MM",
        "25_000",
    ],
)
@pytest.mark.parametrize("row", ["{}={}", "{}: {}", "| {} | {} |", "{}  {}", "\tA\tB\n{}\t5\t{}"])
def test_a_shortened_number_is_refused(number, row):
    with pytest.raises(SimulatorError, match="not a whole number"):
        read_counters(row.format("Map output records", number))


def test_a_scale_in_brackets_is_no_comment():
    with pytest.raises(SimulatorError, match="not a whole number"):
        read_counters("Map output records=25 (million)")


def test_a_utf_16_log(tmp_path):
    (log := tmp_path / "job.log").write_text(modern(JOB), encoding="utf-16")
    with pytest.raises(SimulatorError, match='encoding="utf-16"'):
        read_counters(log)
    assert read_counters(log, encoding="utf-16") == [JOB]


def test_a_map_tasks_log_is_named():
    with pytest.raises(SimulatorError, match=r"map task's log.*history page"):
        read_counters("INFO mapred.MapTask: Finished spill 0\nINFO mapred.MapTask: Finished spill 1")


def test_a_windows_prompt_after_the_counters():
    assert read_counters(modern(JOB) + "C:\\Users\\ada>\nC:\\hadoop\\") == [JOB]


RUNNING = "INFO mapreduce.Job: Running job: job_17_0007\n"
FAILED = (
    "INFO mapreduce.Job: Job job_17_0007 failed with state FAILED due to: Task failed task_17_0007_r_000000\n"
)
MAPS_DONE = {"Failed reduce tasks": 4, NAMES[0]: 40, NAMES[1]: 40, NAMES[2]: 8, "Spilled Records": 8}
NO_MAP_DONE = {"Failed map tasks": 4, "Launched map tasks": 4, "CPU time spent (ms)": 0}
FAILURES = {
    "in the reducers": FAILED + modern(MAPS_DONE),
    "in the maps": FAILED + "Job failed as tasks failed. failedMaps:1\n" + modern(NO_MAP_DONE),
    "with no counters": FAILED + "INFO mapreduce.Job: Counters: 0\n",
    "after its tasks finished": FAILED + modern(JOB),
    "in local mode": TASKS.replace("local12_0001", "17_0007") + FAILED + modern(MAPS_DONE),
    "killed": FAILED.replace("FAILED", "KILLED") + modern(PLAIN),
    "Hadoop 1": SHAPES["Hadoop 1"](MAPS_DONE) + "INFO mapred.JobClient: Job Failed: NA\n",
    "streaming": modern(PLAIN) + "ERROR streaming.StreamJob: Job not successful!\n",
    "only the counters of its maps": modern(MAPS_DONE),
    "only the job counters": modern(NO_MAP_DONE),
}


@pytest.mark.parametrize("how", FAILURES)
def test_a_failure_comes_first_and_belongs_to_one_job(how):
    before = "Job job_17_0006 completed successfully\n" + modern(JOB)
    dump = read_counters(before + RUNNING + FAILURES[how] + modern(OTHER))
    assert ["failed" in job.findings[0].topic for job in dump] == [False, True, False]
    assert [job.job_id for job in dump] == ["job_17_0006", "job_17_0007", ""]
    [job] = read_counters(FAILURES[how])
    [(topic, _)] = job.findings
    assert topic == ("The job may have failed" if how.startswith("only") else "The job failed")
    assert topic in job._repr_html_()


def test_the_first_error_is_quoted_as_text():
    shown = read_counters(f"{RUNNING}Error: java.io.IOException: <wrong> class\n{FAILED}")._repr_html_()
    assert "java.io.IOException: &lt;wrong&gt; class" in shown


def test_a_task_that_failed_and_ran_again_is_no_failed_job():
    retry = "Task Id : attempt_17_0007_m_000000_0, Status : FAILED\nError: Java heap space\n"
    for counters in COMBINED, {NAMES[0]: 5, "Spilled Records": 0}:
        assert "failed" not in repr(read_counters(retry + modern({"Failed map tasks": 1} | counters)))


def test_a_first_column_that_numbers_the_jobs():
    dump = read_counters(
        "| 1 | Map output records | 9 |\n| 1 | Spilled Records | 18 |\n| 2 | Combine input records | 12 |"
    )
    assert dump == [{NAMES[0]: 9, "Spilled Records": 18}, {NAMES[1]: 12}]


def test_a_log_that_ends_in_failed_attempts_gives_their_error():
    attempt = "Task Id : attempt_17_0007_m_000000_0, Status : FAILED\nError: subprocess failed with code 1\n"
    [(topic, text)] = read_counters(RUNNING + attempt * 2)[0].findings
    assert topic == "The job may have failed" and text.endswith("code 1") and "counters" not in text


def test_an_id_above_a_table_of_runs_is_given_to_neither():
    assert [job.job_id for job in read_counters("job_17_0002\n" + report("{}\t{}\t{}"))] == ["", ""]


@pytest.mark.parametrize("failed", [MAPS_DONE, NO_MAP_DONE])
def test_a_failed_job_beside_one_that_finished(failed):
    left, right = (FAILED[20:] + modern(failed)), "Job job_17_0008 completed successfully\n" + modern(JOB)
    pairs = zip_longest(left.split("\n"), right.split("\n"), fillvalue="")
    dump = read_counters("\n".join(f"{one:100}{other}" for one, other in pairs))
    assert dump == [failed, JOB]
    assert [(job.job_id, job.log.failed) for job in dump] == [("job_17_0007", True), ("job_17_0008", False)]


def test_a_scripts_counters_in_groups_of_their_own():
    groups = "\tJob stats\n\t\tbad lines=2\n\tStep 2\n\t\tbad lines=3\n\t\tspilled records=1\n"
    assert read_counters(modern(JOB) + groups) == [
        JOB | {"bad lines": 2, "bad lines (2)": 3, "spilled records": 1}
    ]
