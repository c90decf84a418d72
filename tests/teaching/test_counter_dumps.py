import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import Job, SimulatorError, increment_counter, read_counters, simulate
from simulator.teaching.counters.names import DISPLAY_NAMES
from tests.recorded import FABLE, replay
from tests.recorded.jobs import total

SIDES = {
    "FILE: Number of bytes read": (1200, 3400),
    "Launched map tasks": (0, 0),
    "Map input records": (91_000, 0),
    "Map output records": (1_234_567, 0),
    "Map output bytes": (11_000_111, 0),
    "Combine input records": (1_300_000, 500),
    "Combine output records": (100_000, 100),
    "Reduce input groups": (0, 999),
    "Reduce input records": (0, 34_167),
    "Spilled Records": (100_000, 34_167),
    "Shuffled Maps": (0, 4),
    "CPU time spent (ms)": (100, 200),
    "Bad lines": (12, 0),
}
JOB = {name: sum(sides) for name, sides in SIDES.items()}
OTHER = {name: 2 * number + 1 for name, number in JOB.items()}
ENUMS = {name: enum for enum, name in DISPLAY_NAMES.items()}
STAMP = "2031-03-04 10:11:12,131 INFO"
NOISE = f"""{STAMP} input.FileInputFormat: Total input files to process : 1
{STAMP} mapred.MapTask: mapreduce.task.io.sort.mb: 100
{STAMP} mapred.MapTask: bufstart = 0; bufend = 15743; bufvoid = 104857600
{STAMP} mapreduce.JobSubmitter: number of splits:1
{STAMP} mapreduce.Job:  map 100% reduce 100%
"""


def grouped(job, row, group):
    lines = []
    for name, number in job.items():
        heading = {
            "FILE: Number of bytes read": "File System Counters",
            "Map input records": "Map-Reduce Framework",
        }
        lines += [group.format(heading[name])] if name in heading else []
        lines.append(row.format(name + " " * (name == "Shuffled Maps"), number))
    return "\n".join(lines) + "\n"


def modern(job, heading=f"{STAMP} mapreduce.Job: Counters: 13\n"):
    return heading + grouped(job, "\t\t{}={}", "\t{}")


def logged(prefix):
    return lambda job: f"{prefix} Counters: 13\n" + grouped(job, prefix + "     {}={}", prefix + "   {}")


def table(row, separator=","):
    def shape(job):
        cells = [
            [name, *(f"{n:,}".replace(",", separator) for n in (v - v // 3, v // 3, v))]
            for name, v in job.items()
        ]
        return "\n".join(row.format(*each) for each in [["Name", "Map", "Reduce", "Total"], *cells]) + "\n"

    return shape


def history(job, **options):
    counters = [
        {
            "reduceCounterValue": n // 3,
            "mapCounterValue": n - n // 3,
            "totalCounterValue": n,
            "name": ENUMS.get(name, name),
        }
        for name, n in job.items()
    ]
    groups = [{"counterGroupName": "org.apache.hadoop.mapreduce.TaskCounter", "counter": counters}]
    return json.dumps({"jobCounters": {"id": "job_1_0007", "counterGroup": groups}}, **options) + "\n"


def task(name, counters, job="local12_0001"):
    return modern(counters, f"{STAMP} mapred.Task: Final Counters for attempt_{job}_{name}: Counters: 9\n")


SHAPES = {
    "Hadoop 1": logged("31/03/04 10:11:12 INFO mapred.JobClient:"),
    "Hadoop 1, with a thread": logged(f"{STAMP} [main] org.apache.hadoop.mapred.JobClient -"),
    "Hadoop 1, with a source line": logged(f"{STAMP}  mapred.JobClient (Counters.java:log(589)) -"),
    "Hadoop 3": modern,
    "no heading": lambda job: modern(job, ""),
    "bare rows": lambda job: "".join(f"{name}={number}\n" for name, number in job.items()),
    "spaces round the sign": lambda job: grouped(job, "{} = {:,}", "{}"),
    "bold": lambda job: grouped(job, "**{}={}**", "{}"),
    "italic": lambda job: grouped(job, "_{}={}_", "{}"),
    "bold names": lambda job: grouped(job, "- **{}**: {:,}", "### {}"),
    "comments": lambda job: grouped(job, "{}={}   <-- more than Map output records=17?", "{}"),
    "comments in brackets": lambda job: grouped(job, "{}={} (about 25 million)", "{}"),
    "code comments": lambda job: grouped(job, "{}={} // 3 spills", "{}"),
    "mrjob": lambda job: "Counters from step 1:\n" + grouped(job, "    {}: {}", "  {}:"),
    "table": table("{}\t{}\t{}\t{}"),
    "table with spaces": table("{} {} {} {}"),
    "table with groups": table("A group\t{}\t{}\t{}\t{}"),
    "table in Markdown": table("| {} | {} | {} | {} |"),
    "table with a line for each cell": table("{}\n{}\n{}\n{}"),
    "table in German": table("{}\t{}\t{}\t{}", "."),
    "table in French": table("{}\t{}\t{}\t{}", "\u202f"),
    "JSON": history,
    "JSON, indented": lambda job: history(job, indent=3),
}
DAMAGE = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "no indentation": lambda text: "\n".join(line.strip() for line in text.split("\n")),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "quoted": lambda text: "".join(f"> {line}\n" for line in text.split("\n")),
    "fenced": lambda text: f"```text\n{text}\n```\n",
    "in a log": lambda text: NOISE + text + "\n" + NOISE,
    "in a question": lambda text: f"Why is this? I have 3 nodes.\n{text}\nThanks, and 2 more things:\n",
    "in a terminal": lambda text: f"$ hadoop jar a.jar -D reduces=2\n{text}\n$ cat part-0\nthe\t6\ncat\t3\n",
    "BOM": lambda text: "\ufeff" + text,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape(shape):
    assert read_counters(SHAPES[shape](JOB)) == [JOB]
    assert read_counters(SHAPES[shape](JOB) + SHAPES[shape](OTHER)) == [JOB, OTHER]


@pytest.mark.parametrize("damage", DAMAGE)
def test_each_shape_as_it_gets_pasted(damage):
    for name, shape in SHAPES.items():
        assert read_counters(DAMAGE[damage](shape(JOB))) == [JOB], name


@given(
    st.lists(st.sampled_from(list(SHAPES)), min_size=1, max_size=3),
    st.lists(st.sampled_from(list(DAMAGE)), unique=True, max_size=4),
    st.lists(st.integers(0, 10**12), min_size=len(JOB), max_size=len(JOB)),
)
def test_mixtures(shapes, damages, numbers):
    jobs = [dict(zip(JOB, [number + at for number in numbers])) for at in range(len(shapes))]
    text = "".join(SHAPES[shape](job) for shape, job in zip(shapes, jobs))
    for damage in damages:
        text = DAMAGE[damage](text)
    assert read_counters(text) == jobs


@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
def test_any_letter_case(case):
    [job] = read_counters(case(modern(JOB)))
    assert job == {case(name) if name == "Bad lines" else name: number for name, number in JOB.items()}


@pytest.mark.parametrize(
    "text",
    [
        "Map-Reduce Framework Map output records=1700 Spilled Records=29",
        "map output records: 1,700; spilled records: 29.",
        "MAP_OUTPUT_RECORDS=1700\nSPILLED_RECORDS=29",
        "Map-Reduce Framework.Map output records:1700,Map-Reduce Framework.Spilled Records:29",
        "{'Map output records': 1700, 'Spilled Records': 29}",
        '{"Map output records": 1700, "Spilled Records": 29}',
        "Map-Reduce Framework\tMap output records\t1,700\nSpilled Records\t29",
        "Map output records=1700 31/03/04 10:11:12 INFO mapred.JobClient: Spilled Records=29",
        "Map output records & 1{,}700 \\\\ Spilled Records & 29",
        "Map output records & 1\\,700 \\\\ Spilled Records & 29",
        "Map output records=1700 why so many?\n*Spilled Records=29*",
        "Map output records=**1700**\n\x1b[1mSpilled Records\x1b[0m=29",
        "Map output records=1700\nSpilled Records=29\nWhy is it that\nSpilled Records=29 ?",
    ],
)
def test_informal_pastes(text):
    assert read_counters(text) == [{"Map output records": 1700, "Spilled Records": 29}]


@pytest.mark.parametrize(
    "question",
    [
        "Why is Combine input records=130 bigger than Map output records=100?",
        "Combine input records=130 is more than Map output records=100.",
        "Combine input records=130, Map output records=100. Why?",
    ],
)
def test_a_question_that_quotes_counters_is_no_job_of_its_own(question):
    for name, shape in SHAPES.items():
        assert read_counters(f"{question}\n{shape(JOB)}\n{question}") == [JOB], name
    assert read_counters(question) == [{"Combine input records": 130, "Map output records": 100}]


@pytest.mark.parametrize("line_end", ["<br>", "<BR />", "<br/>\n", "</p><p>", '</div><div class="line">'])
def test_html_line_breaks(line_end):
    assert read_counters(modern(JOB).replace("\n", line_end)) == [JOB]


def test_a_user_counter_that_ends_like_a_built_in_one_stays_apart():
    [job] = read_counters("Map input records=9\nBad map input records=2\nerrors=1\nerrors=3")
    assert job == {"Map input records": 9, "Bad map input records": 2, "errors": 1, "errors (2)": 3}


MAP_TASK = {
    "Map input records": 3,
    "Map output records": 10,
    "Combine input records": 10,
    "Spilled Records": 4,
}
REDUCE_TASK = {"Combine input records": 0, "Reduce input records": 8, "Spilled Records": 8}
TASKS = task("m_000000_0", MAP_TASK) + NOISE + task("m_000001_0", MAP_TASK) + task("r_000000_0", REDUCE_TASK)
SUMS = {name: 2 * MAP_TASK.get(name, 0) + REDUCE_TASK.get(name, 0) for name in MAP_TASK | REDUCE_TASK}


@pytest.mark.parametrize("text", [TASKS + modern(JOB), TASKS + modern(JOB, ""), modern(JOB) + TASKS])
def test_task_blocks_are_not_added_to_the_total(text):
    [job] = read_counters(text)
    assert {name: job[name] for name in SUMS} == {name: JOB[name] for name in SUMS}


def test_task_blocks_with_no_total_are_summed_and_a_retry_counts_once():
    dump = read_counters(TASKS + task("m_000001_1", MAP_TASK))
    assert dump == [SUMS]
    assert dump[0].sides["Spilled Records"] == (8, 8)
    assert "sums of the 3 tasks" in repr(dump)


def test_one_job_with_a_total_and_one_cut_off_before_it():
    dump = read_counters(TASKS + modern(JOB) + TASKS.replace("_0001_", "_0002_"))
    assert dump == [JOB, SUMS]
    assert [job.job_id for job in dump] == ["job_local12_0001", "job_local12_0002"]


def test_the_same_job_run_twice_is_two_jobs():
    assert read_counters(modern(JOB) * 2) == read_counters(modern(JOB, "") * 2) == [JOB, JOB]


def test_json_of_one_task_and_json_cut_off():
    counter = [{"value": 7, "name": "SPILLED_RECORDS"}]
    one = {"jobTaskCounters": {"taskCounterGroup": [{"counter": counter}], "id": "task_1_0007_r_000000"}}
    assert read_counters(json.dumps(one, indent=1))[0].sides == {"Spilled Records": (0, 7)}
    assert read_counters(json.dumps(one) + history(JOB)) == [JOB]
    assert read_counters(history(JOB)[:-30]) == [{name: n for name, n in JOB.items() if name != "Bad lines"}]


@pytest.mark.parametrize("shape", [str, lambda counters: counters, lambda c: c.to_frame().to_string()])
def test_a_runs_own_counters(shape):
    def mapper(offset, line):
        increment_counter("lines seen")
        increment_counter("debt", -2)
        yield line, 1

    for run in replay("counting-combiner-three-spills"), simulate(Job(mapper, total), FABLE):
        assert read_counters(shape(run.counters)) == [dict(run.counters)]


def test_a_log_file(tmp_path):
    (tmp_path / "job.log").write_text(NOISE + modern(JOB), encoding="utf-8-sig")
    assert read_counters(tmp_path / "job.log") == [JOB]


@pytest.mark.parametrize(
    "text", ["", "  \n", NOISE, "a=1\nb=2", "job.log", "{}", "Counters: 0", "Map output records="]
)
def test_text_with_no_counters(text):
    with pytest.raises(SimulatorError, match="No counters found"):
        read_counters(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Map output records=25.3M", "not a whole number"),
        ("Map output records=1.5", "not a whole number"),
        ("Map output records=2,53", "not a whole number"),
        ("Map output records=17 3 spills", "not a whole number"),
        ("Map output records 17 in 3 maps", "not a whole number"),
        ("Spilled Records\t10\t20", "which number is the total"),
        ("Spilled Records\t10\t20\t50", "which number is the total"),
        (None, "Pass the pasted text"),
    ],
)
def test_what_could_be_misread_is_refused(text, message):
    with pytest.raises(SimulatorError, match=message):
        read_counters(text)


@given(
    st.lists(
        st.sampled_from([*JOB, *"=:|\t\n {}\"',.-*(", "12", "000", "INFO", "Counters: 3", "ſ", "٣", "²"])
    )
)
def test_any_text_is_read_or_refused(pieces):
    try:
        dump = read_counters("".join(pieces))
    except SimulatorError:
        return
    assert all(type(number) is int for job in dump for number in job.values())
    assert repr(dump)
