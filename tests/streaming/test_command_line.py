import os
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest
from mrjob import examples

from tests.recorded import FABLE

COUNT = "-mapper 'python3 words.py' -reducer 'python3 fold.py total'"
FILES = "-input fable.txt -output out"
COUNTS = "".join(f"{word}\t{count}\n" for word, count in sorted(Counter(FABLE.split()).items()))
SLEEPS = """import os, subprocess
print(subprocess.Popen(['sleep', '100']).pid, file=open('pid', 'w'), flush=True)
os.wait()"""


def has_ended(pid):
    try:
        psutil.Process(pid).wait(5)
    except psutil.TimeoutExpired:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        pass
    return True


@pytest.mark.parametrize(
    "more",
    [
        "-D mapreduce.job.name='Word count' -Dmapred.job.queue.name=x -jobconf mapred.reduce.tasks=1",
        "-D mapreduce.map.memory.mb=2048 -D mapred.map.tasks.speculative.execution=false -D my.own=1",
        "-D mapreduce.output.fileoutputformat.compress=false -D mapred.max.split.size=5 -verbose",
        "-file words.py -file fold.py -inputformat org.apache.hadoop.mapred.TextInputFormat",
        "-D mapreduce.job.ubertask.enable=false -D mapreduce.job.jvm.numtasks=-1 -D stream.map.input=text",
        "-D mapreduce.job.counters.max=500 -D io.file.buffer.size=65536 -D mapreduce.am.max-attempts=1",
        "-D mapreduce.job.reduces=4 -numReduceTasks 1",
    ],
)
def test_what_cannot_change_the_result_is_accepted(streaming, more):
    done = streaming(f"{more} {FILES} {COUNT}")
    assert done.parts == [COUNTS] and "Shuffled Maps =1\n" in done.out


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("-D mapreduce.map.output.compress=true", "mapreduce.map.output.compress could change"),
        ("-D stream.num.map.output.key.field=2", "Did you mean stream.num.map.output.key.fields"),
        ("-D textinputformat.record.delimiter=x", "textinputformat.record.delimiter"),
        ("-D mapred.reduce.tasks", "NAME=VALUE"),
        ("-numReduceTasks many", "whole number"),
        ("-io typedbytes", "does not model -io"),
        ("-inputformat org.apache.hadoop.mapred.KeyValueTextInputFormat", "KeyValueTextInputFormat"),
        ("-partitioner my.Own", "my.Own"),
        ("-partitioner KeyFieldBasedPartitioner -D mapred.text.key.partitioner.options=1,1", "like"),
        ("-reducer aggregate", "Java class"),
        ("-combiner missing.py", "needs missing.py"),
        ("-combiner 'python3 missing.py'", "the script missing.py"),
        ("-combiner 'sort | uniq'", "no shell"),
        ("-combiner ''", "A command is empty"),
        ("-file missing.txt", "Cannot send missing.txt"),
        ("-input 'none-*'", "none-* does not exist"),
        ("-output .", "already exists"),
    ],
)
def test_what_is_not_modelled_or_not_there_is_refused_by_name(streaming, more, words):
    done = streaming(f"{FILES} {COUNT} {more}")
    assert (done.status, done.parts) == (2, []) and words in done.err


def test_folders_patterns_and_lists_as_input(streaming, folder):
    (folder / "in").mkdir()
    for name, text in {"a.txt": "a\n", "b.txt": "b\n", "_SUCCESS": "c\n"}.items():
        (folder / "in" / name).write_text(text)
    done = streaming(f"-input in -input 'in/*' -input in/a.txt,in/b.txt in/a.txt -output out {COUNT}")
    assert done.parts == ["a\t4\nb\t3\n"]


def test_a_wished_for_number_of_maps_cuts_the_input(streaming):
    assert "Shuffled Maps =3\n" in streaming(f"-D mapred.map.tasks=3 {FILES} {COUNT}").out


def test_files_sent_along_variables_counters_and_standard_error(streaming, folder):
    (folder / "src").mkdir()
    (folder / "src" / "list.txt").write_text("cat")
    (folder / "src" / "m.py").write_text(
        "#!/usr/bin/env python3\nimport os, sys\ne = os.environ\n"
        "print(open('stop').read(), e['A'], e['my_own'], e['mapred_reduce_tasks'], "
        "e['map_input_file'][-9:])\n"
        "print('hello\\nreporter:counter:One,N,2\\nreporter:counter:Two,N,3', file=sys.stderr)"
    )
    done = streaming(f"-D my.own=2 -files src/m.py,src/list.txt#stop -cmdenv A=1 {FILES} -mapper m.py")
    assert (done.parts, done.err) == (["cat 1 2 1 fable.txt\t\n"], "hello\n")
    assert "\tOne\n\t\tN=2\n\tTwo\n\t\tN=3\n" in done.out


def test_a_script_with_no_first_line_runs_with_a_note(streaming):
    done = streaming(f"{FILES} -mapper words.py -reducer 'fold.py total' --html run.html")
    assert done.parts == [COUNTS] and "words.py has no #! line" in done.err and Path("run.html").exists()


def test_a_combiner_that_would_lose_a_key_field_gets_a_note(streaming):
    done = streaming(f"-D stream.num.map.output.key.fields=2 {FILES} {COUNT} -combiner cat")
    assert "add -D stream.num.reduce.output.key.fields=2" in done.err


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            "import sys\nfor line in sys.stdin:\n    int(line)",
            ["line 3", "ValueError", "17 lines", "'ate\\t1'"],
        ),
        ("#!/usr/bin/env python3\r\nprint(1)\r\n", ["Windows line ends"]),
        ("import sys\nsys.stdout.buffer.write(b'caf\\xe9')", ["not UTF-8", "caf"]),
        ("while True:\n    print('x' * 9999, end='')", ["endless loop"]),
        ("import sys\nwhile True:\n    print('x', file=sys.stderr)", ["endless loop", "left out"]),
    ],
)
def test_a_broken_script_gets_a_short_message(streaming, folder, code, words):
    (folder / "r.py").write_bytes(code.encode())
    patience = 2000 if "stderr" in code else 60_000
    done = streaming(f"-D mapreduce.task.timeout={patience} {FILES} -mapper 'python3 words.py' -reducer r.py")
    assert done.status and not done.parts and len(done.err) < 1500
    assert all(word in done.err for word in words), done.err


def test_a_script_that_prints_without_end_is_stopped(streaming):
    done = streaming(f"{FILES} -mapper yes")
    assert done.status == 1 and "stuck in a loop" in done.err and "Limits(" not in done.err
    assert len(done.err) < 300
    assert "yes" not in [child.name() for child in psutil.Process().children()]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, "timeout"])
def test_nothing_outlives_a_stop(folder, stop):
    (folder / "m.py").write_text(SLEEPS)
    code = "import signal, sys; from simulator.cli import main\n"
    code += "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    patience = f"mapred.task.timeout={3000 if stop == 'timeout' else 60_000}"
    command = [sys.executable, "-c", code, "streaming", *FILES.split(), "-mapper", "m.py", "-D", patience]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (os.path.exists("pid") and Path("pid").read_text().endswith("\n")):
            assert process.poll() is None
            time.sleep(0.02)
        if stop != "timeout":
            process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1] and process.returncode
    assert has_ended(int(Path("pid").read_text())) and not (folder / "out").exists()


def mrjob_step(name, step, *roles):
    script = f"{sys.executable} {Path(examples.__file__).with_name(name)} --step-num={step}"
    return " ".join(f"-{role} '{script} --{role}'" for role in roles)


def test_an_mrjob_class_runs_through_its_own_flags(streaming):
    roles = mrjob_step("mr_word_freq_count.py", 0, "mapper", "combiner", "reducer")
    done = streaming(f"{FILES} {roles} --buffer-bytes 256")
    assert done.parts == ["".join(f'"{word}"\t{n}\n' for word, n in sorted(Counter(FABLE.split()).items()))]


def test_an_mrjob_class_of_two_steps(streaming):
    stop_words = Path(examples.__file__).with_name("stop_words.txt")
    first = mrjob_step("mr_most_used_word.py", 0, "mapper", "combiner", "reducer")
    streaming(f"-input fable.txt -output step-0 -file {stop_words} {first}")
    done = streaming(
        f"-input step-0 -output out -mapper cat {mrjob_step('mr_most_used_word.py', 1, 'reducer')}"
    )
    assert done.parts == ['"cat"\t\n']


def test_sorting_by_a_field_that_is_not_in_the_key_gets_a_note(streaming):
    order = "-D mapred.output.key.comparator.class=KeyFieldBasedComparator"
    done = streaming(f"{order} -D mapred.text.key.comparator.options=-k2,2n {FILES} {COUNT}")
    assert done.parts == [COUNTS] and "Add -D stream.num.map.output.key.fields=2" in done.err


def test_input_that_is_not_utf_8(streaming, folder):
    (folder / "fable.txt").write_bytes("café".encode("cp1252"))
    done = streaming(f"{FILES} {COUNT}")
    assert done.status == 2 and "fable.txt is not UTF-8" in done.err and "encoding=" not in done.err


def test_hadoops_own_ways_to_write_a_path(streaming, folder):
    for name in "abc":
        (folder / f"{name}.log").write_text(f"{name}\n")
    done = streaming(f"-input '{{a,b}}.{{log,no}},file:{folder}/a.log' -output file://{folder}/out {COUNT}")
    assert done.parts == ["a\t2\nb\t1\n"]


@pytest.mark.parametrize("flag", ["-input", "-output", "-files"])
def test_a_path_on_a_cluster_is_refused(streaming, flag):
    done = streaming(f"{FILES} {COUNT} {flag} hdfs:///user/ada/books")
    assert (done.status, done.parts) == (2, []) and "has no HDFS" in done.err


def test_hadoops_own_flag_for_help(streaming, capsys):
    with pytest.raises(SystemExit, match="0"):
        streaming("-help")
    assert "-numReduceTasks" in capsys.readouterr().out


def test_options_that_no_class_reads_get_a_note(streaming):
    done = streaming(
        f"-D mapred.text.key.partitioner.options=-k1,1 -partitioner HashPartitioner {FILES} {COUNT}"
    )
    assert "unless -partitioner is KeyFieldBasedPartitioner" in done.err


def test_a_script_that_is_not_sent_along_with_the_others_gets_a_note(streaming):
    done = streaming(f"-file words.py {FILES} {COUNT}")
    assert done.parts == [COUNTS] and "No -file sends fold.py" in done.err and "words.py" not in done.err


def test_a_check_that_finds_no_fault_still_writes_the_player(streaming):
    assert streaming(f"-input fable.txt {COUNT} --check --html run.html").status == 0
    assert Path("run.html").exists()
