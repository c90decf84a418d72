"""Why a job failed. The logs are invented, in the forms that Hadoop, YARN and mrjob print."""

import pytest

from simulator import read_counters
from tests.teaching.test_counter_logs import HARMLESS, INFO, RUNNING, attempt, ending, failed

FRAME = "\tat org.apache.hadoop.mapred.MapTask.run(MapTask.java:349)\n"
CONFIGURING = f"Error: java.lang.RuntimeException: Error in configuring object\n{FRAME}"
REFLECTION = f"Caused by: java.lang.reflect.InvocationTargetException\n{FRAME}\t... 9 more\n"
LOCAL = "WARN mapred.LocalJobRunner: job_17_0003\njava.lang.Exception: "
TRACEBACK = """Traceback (most recent call last):
  File "/tmp/work/./fares.py", line 9, in <module>
    raise KeyError(name)
  File "/usr/lib/python3.11/json/decoder.py", line 337, in decode
KeyError: '_zone **2** <3'
"""
RAISED = "KeyError: '_zone **2** <3' (line 9 of fares.py)"


def ended_with(status):
    return (
        f"java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code {status}\n"
    )


def on_a_cluster(error):
    return RUNNING + attempt(1, error) + failed()


LOGS = {
    'java.io.IOException: Cannot run program "tally.py": error=13, Permission denied': on_a_cluster(
        f"{CONFIGURING}{REFLECTION}"
        f'Caused by: java.io.IOException: Cannot run program "tally.py": error=13, Permission denied\n{FRAME}'
        "Caused by: java.io.IOException: error=13, Permission denied"
    ),
    "java.lang.ClassNotFoundException: Class Fares$Map not found": on_a_cluster(
        "Error: java.lang.RuntimeException: java.lang.ClassNotFoundException: Class Fares$Map not found\n"
        f"{FRAME}Caused by: java.lang.ClassNotFoundException: Class Fares$Map not found"
    ),
    "java.lang.NullPointerException (line 21 of Fares.java)": on_a_cluster(
        f"{CONFIGURING}{REFLECTION}Caused by: java.lang.NullPointerException\n{FRAME}"
        "\tat Fares$Map.configure(Fares.java:21)\n\tat Helper.run(Helper.java:5)"
    ),
    "java.lang.RuntimeException: Error in configuring object": on_a_cluster(CONFIGURING + REFLECTION),
    "Task attempt_17_0003_m_000001_0 failed to report status for 600 seconds.": on_a_cluster(
        "Task attempt_17_0003_m_000001_0 failed to report status for 600 seconds."
    ),
    "Could not find or load main class Master": RUNNING
    + failed("Application 3 failed 2 times due to AM Container exited with  exitCode: 1")
    + "Failing this attempt.Diagnostics: Exception from container-launch.\nExit code: 1\n"
    + "Error: Could not find or load main class Master\n",
    "/usr/bin/env: 'python3\\r': No such file or directory": "/usr/bin/env: 'python3\\r': No such file or "
    + f"directory\n{LOCAL}{ended_with(127)}{failed('NA')}",
    RAISED: f"{TRACEBACK}{LOCAL}{ended_with(1)}{FRAME}Caused by: {ended_with(1)}{failed('NA')}",
}
PREFIXES = [
    "",
    "    ",
    "> ",
    "hadoop-1  | ",
    "[2031-03-04, 09:00:01 UTC] {subprocess.py:93} INFO - ",
    "ERROR : ",
]


def quoted(log):
    return ending(log).text.partition("It reports: ")[2]


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("cause", LOGS)
def test_the_innermost_cause_is_quoted_whatever_stands_before_each_line(cause, prefix):
    log = HARMLESS[0] + LOGS[cause] + HARMLESS[2]
    assert quoted("".join(prefix + line for line in log.splitlines(keepends=True))) == cause


@pytest.mark.parametrize(
    "log",
    [
        "Attempting to fetch counters from logs...\nCounters: 1\n\tJob Counters\n\t\tFailed map tasks=4\n"
        f"Probable cause of failure:\n\nPipeMapRed failed!\n{ended_with(1)}\ncaused by:\n\n{TRACEBACK}\n"
        "Step 1 of 1 failed\n",
        f"Probable cause of failure:\n\n+ python fares.py --mapper\n{TRACEBACK}\nStep 1 of 1 failed: Command",
        f"Running step 1 of 1...\n\nError while reading from /tmp/mapper/00001/input:\n\n{TRACEBACK}",
        on_a_cluster("Error: java.io.IOException: Broken pipe") + "The task's stderr has:\n" + TRACEBACK,
        TRACEBACK + ended_with(1),
        LOGS[RAISED] + 'Traceback (most recent call last):\n  File "run.py", line 3, in <module>\n'
        "subprocess.CalledProcessError: Command 'hadoop' returned non-zero exit status 5.\n",
    ],
    ids=["mrjob on Hadoop", "mrjob local", "mrjob inline", "pasted below", "a task's log", "a driver's too"],
)
def test_the_scripts_own_exception(log):
    assert quoted(log) == RAISED
    assert read_counters(log)[0].label == ""


def test_an_exception_of_the_scripts_own_class():
    log = LOGS[RAISED].replace("KeyError: '_zone **2** <3'", "BadRow: no zone")
    assert quoted(log) == "BadRow: no zone (line 9 of fares.py)"


def test_only_the_tasks_shell_is_quoted():
    before = f"bash: hadop: command not found\n{INFO} conf.Configuration: resource-types.xml not found\n"
    after = "cat: `out/part-00000': No such file or directory\n"
    assert quoted(before + on_a_cluster(f"Error: {ended_with(127)}") + after) == ended_with(127).strip()


def test_a_traceback_does_not_replace_another_cause():
    assert quoted(TRACEBACK + on_a_cluster("Error: Java heap space")) == "Java heap space"


@pytest.mark.parametrize(
    ("status", "words"),
    [(1, "stderr"), (2, "-files"), (126, "chmod"), (127, "not found"), (137, "memory"), (143, "SIGTERM")],
)
def test_a_common_exit_status_is_explained(status, words):
    text = ending(on_a_cluster(f"Error: {ended_with(status)}")).text
    assert f"Exit status {status} means" in text and words in text


def test_another_status_is_only_quoted():
    assert "means" not in ending(on_a_cluster(f"Error: {ended_with(12)}")).text


@pytest.mark.parametrize(
    "logger", ["mapred.JobClient:", "[main] org.apache.hadoop.mapred.JobClient -", "[main]"]
)
def test_hadoop_1_says_only_that_the_job_failed(logger):
    lines = ["Counters: 2", "Map output records=17", "Combine input records=30", "Job Failed: NA"]
    topic, text = ending("".join(f"{INFO} {logger} {line}\n" for line in lines))
    assert topic == "The job failed" and "does not show why" in text


@pytest.mark.parametrize(("letter", "side"), [("m", "map"), ("r", "reduce")])
def test_the_failed_tasks_side_and_the_command_for_its_log_are_given(letter, side):
    end = f"Job job_17_0003 failed with state FAILED due to: Task failed task_17_0003_{letter}_000000"
    said = str(read_counters(ended_with(1) + end))
    assert f"A {side} task failed." in said and "`yarn logs -applicationId application_17_0003`" in said
