"""How a job ended, and numbers or names that could be read in two ways. Every log here is invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import SimulatorError, read_counters

INFO = "2031-03-04 09:00:00,000 INFO"
RUNNING = f"{INFO} mapreduce.Job: Running job: job_17_0003\n{INFO} mapreduce.Job:  map 0% reduce 0%\n"
REFUSED = "ERROR streaming.StreamJob: Error Launching job : java.net.ConnectException: Connection refused\n"
GAVE_UP = "Streaming Command Failed!\n"
HARMLESS = [
    "WARN hdfs.DataStreamer: Caught exception\njava.lang.InterruptedException\n\tat java.lang.Object.wait\n",
    "ERROR util.Shell: No winutils binary\njava.io.IOException: Could not locate executable\n",
    f"{INFO} hdfs.DFSClient: Exception in createBlockOutputStream\njava.net.NoRouteToHostException: none\n",
]


def attempt(task, error):
    return f"{INFO} mapreduce.Job: Task Id : attempt_17_0003_m_00000{task}_0, Status : FAILED\n{error}\n"


def failed(why="Task failed task_17_0003_m_000001"):
    return f"{INFO} mapreduce.Job: Job job_17_0003 failed with state FAILED due to: {why}\n"


def ending(log):
    [job] = read_counters(log)
    [finding] = job.findings
    return finding


@pytest.mark.parametrize(
    ("log", "topic"),
    [
        (f"{RUNNING}{INFO} FinalApplicationStatus=SUCCEEDED.\n{REFUSED}{GAVE_UP}", "The job succeeded"),
        (f"{RUNNING}{INFO} FinalApplicationStatus=FAILED.\n{REFUSED}{GAVE_UP}", "The job failed"),
        (RUNNING + REFUSED + GAVE_UP, "The job may have failed"),
        (RUNNING + 'Exception in thread "main" java.net.ConnectException\n', "The job may have failed"),
    ],
)
def test_the_command_can_fail_though_the_job_does_not(log, topic):
    assert ending(log).topic == topic


CAUSES = {
    "code 1": RUNNING + attempt(1, "Error: subprocess failed with code 1") + failed(),
    "its limit": RUNNING
    + attempt(0, "Error: retried")
    + attempt(1, "Container is over its limit")
    + failed(),
    "600 secs": RUNNING
    + attempt(1, "AttemptID:attempt_17_0003_m_000001_0 Timed out after 600 secs")
    + failed(),
    "AM Container": RUNNING + attempt(0, "Error: retried") + failed("Application failed due to AM Container"),
    "out already exists": "ERROR streaming.StreamJob: Error Launching job : out already exists\n" + GAVE_UP,
    "no input": 'Exception in thread "main" org.apache.hadoop.InvalidInputException: no input\n',
    "wrong class": "WARN mapred.LocalJobRunner: job_17_0003\njava.lang.Exception: wrong class\n"
    + failed("NA"),
}


@pytest.mark.parametrize("harmless", HARMLESS)
@pytest.mark.parametrize("cause", CAUSES)
def test_only_the_error_that_ended_the_job_is_quoted(cause, harmless):
    topic, text = ending(harmless + CAUSES[cause])
    assert topic == "The job failed" and text.endswith(cause)


@pytest.mark.parametrize("harmless", HARMLESS)
def test_no_cause_is_given_when_the_log_shows_none(harmless):
    assert "does not show why" in ending(RUNNING + harmless + attempt(1, "") + failed()).text
    with pytest.raises(SimulatorError, match="No counters found"):
        read_counters(RUNNING + harmless)


@given(
    st.lists(st.integers(0, 10**10), min_size=1, max_size=3),
    st.sampled_from(["=", " = ", ": ", ":", " ", "   ", "\t", ",", " | "]),
    st.sampled_from([" ", "\xa0", "\u202f", ",", ".", "'"]),
)
def test_thousands_are_read_whole_or_refused(numbers, sign, mark):
    job = dict(zip(["Map output records", "Spilled Records", "Combine input records"], numbers))
    text = "".join(f"{name}{sign}{f'{number:,}'.replace(',', mark)}\n" for name, number in job.items())
    try:
        assert read_counters(text) == [job]
    except SimulatorError:
        assert sign in (": ", " ", ",")  # The mark could also part two columns.


@pytest.mark.parametrize("number", ["1,234.567", "0.123", "1234 567", "1,23"])
def test_a_number_that_is_not_whole_is_refused(number):
    with pytest.raises(SimulatorError, match="not a whole number"):
        read_counters(f"Map output records={number}")


@pytest.mark.parametrize("own", ["spilled_records", "SPILLED_RECORDS", "spilled records"])
@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_counter_of_ones_own_does_not_split_a_job(own, place, jobs):
    lines = ["Map output records=90", "Spilled Records={}", "Combine input records=90"]
    lines.insert(place, f"{own}=3")
    dump = read_counters("\n".join(lines * jobs).format(20, 21))
    assert [job["Spilled Records"] for job in dump] == [20, 21][:jobs]
    assert dump[0][own] == 3


def test_an_error_may_follow_a_time_in_brackets():
    log = RUNNING + attempt(1, "[2031-03-04 09:00:01.123]Container killed on request.") + failed()
    assert ending(log).text.endswith("It reports: Container killed on request.")


@pytest.mark.parametrize("above", ["Yesterday my job failed: no run bit. Now:", 'println("Job failed!");'])
def test_a_sentence_or_a_line_of_code_is_no_failure(above):
    [job] = read_counters(f"{above}\nMap output records=17\nCombine input records=30\n")
    assert job.findings[0].topic == "Combined again"


def test_a_number_that_a_terminal_wrapped_is_not_read_short():
    assert read_counters("Map output records=439\n046\n")[0]["Map output records"] == 439_046
    with pytest.raises(SimulatorError, match="14390 46"):
        read_counters("Map output records=14390\n46\n")
