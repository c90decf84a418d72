import os
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import psutil
import pytest
from mrjob import examples

from simulator import Config, simulate
from simulator.cli.streaming.check import command_for
from simulator.files.inputs import load
from simulator.streaming.arguments import parse
from tests.recorded import FABLE

COUNT = "-mapper 'python3 words.py' -reducer 'python3 fold.py total'"
FILES = "-input fable.txt -output out"
COUNTS = "".join(f"{word}\t{count}\n" for word, count in sorted(Counter(FABLE.split()).items()))
BY_FIELDS = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
SORTED_BY = (
    "-D mapred.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator "
    "-D mapred.text.key.comparator.options="
)
SLEEPS = """import os, subprocess
print(subprocess.Popen(['sleep', '100']).pid, file=open(os.environ['PID_FILE'], 'w'), flush=True)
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
        ("-D textinputformat.record.delimiter=x", "textinputformat.record.delimiter changes"),
        ("-D mapred.output.value.groupfn.class=x", "groupfn.class changes"),
        ("-D stream.map.output=typedbytes", "stream.map.output changes"),
        ("-D mapred.output.compress=true", "only GzipCodec"),
        ("-jobconf mapred.reduce.tasks", "NAME=VALUE"),
        ("-numReduceTasks many", "whole number"),
        ("-verbose -D a=1", "-D stands after -verbose"),
        ("-files words.py, fold.py", "no space after a comma"),
        ("-mapper=cat", "Write: -mapper cat"),
        ("-io typedbytes", "does not model -io"),
        ("-inputreader x", "no option -inputreader"),
        ("--allow splits", "goes with --check"),
        ("-fs hdfs://namenode", "has no HDFS"),
        ("-inputformat org.apache.hadoop.mapred.lib.NLineInputFormat", "NLineInputFormat"),
        ("-partitioner my.Own", "my.Own"),
        ("-partitioner KeyFieldBasedPartitioner", f"Write {BY_FIELDS}."),
        (f"-D mapred.text.key.partitioner.options=-k1,x -partitioner {BY_FIELDS}", "like"),
        ("-reducer aggregate", "Java class"),
        ("-combiner missing.py", "needs missing.py"),
        ("-combiner 'python3 missing.py'", "the script missing.py"),
        ("-combiner 'sort | uniq'", "no shell"),
        ("-combiner ''", "A command is empty"),
        ("-file missing.txt", "Cannot send missing.txt"),
        ("-file words.py", "A task sees only what is sent, with no folder in its name: words.py."),
        ("-archives fable.txt", "Cannot send fable.txt"),
        ("-input 'none-*'", "none-* does not exist"),
        ("-output .", "already exists"),
        ("-output fable.txt/out", "where you may write"),
        ("--html words.py", "not an .html file"),
        ("--html fable.txt", "is an input"),
        ("--html nowhere/run.html", "its folder does not exist"),
    ],
)
def test_what_is_not_modelled_or_not_there_is_refused_by_name(streaming, more, words):
    done = streaming(f"{more} {FILES} {COUNT}")
    assert (done.status, done.parts) == (2, []) and words in done.err and "Leave it out" not in done.err


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", "Put -files words.py,fold.py first"),
        ("-D stream.num.map.output.key.field=2", "Did you mean stream.num.map.output.key.fields?"),
        ("-D mapred.reduce.task=2", "Did you mean mapred.reduce.tasks?"),
        ("-D mapred.reduce.tasks", "Hadoop ignores mapred.reduce.tasks"),
        ("-D mapred.compress.map.output=true", "shuffle bytes differ"),
        ("-D mapreduce.reduce.shuffle.merge.percent=0.5", "is not modelled"),
        ("-cmdenv 'A=one two'", "Hadoop ignores two"),
        ("-mapper 'python3 words.py'", "only the first -mapper"),
        (
            "-D mapred.text.key.partitioner.options=-k1,1",
            "unless -partitioner names KeyFieldBasedPartitioner",
        ),
        (f"{SORTED_BY}-k2,2n", "not in the key: stream.num.map.output.key.fields is 1"),
        (f"{SORTED_BY}-rn", "Hadoop ignores -rn"),
    ],
)
def test_what_is_legal_but_seldom_meant_gets_a_note(streaming, more, words):
    done = streaming(f"{more} {FILES} {COUNT}")
    assert done.parts == [COUNTS] and words in done.err


def test_a_command_that_is_right_for_a_cluster_gets_no_note(streaming):
    usual = "-D mapreduce.map.memory.mb=512 -D mapreduce.reduce.memory.mb=512 -D mapred.job.name=count"
    assert streaming(f"{usual} -files words.py,fold.py {FILES} {COUNT}").err == ""


def test_a_zip_archive_is_unpacked_and_a_script_cannot_change_what_was_sent(streaming, folder):
    with zipfile.ZipFile("lists.zip", "w") as archive:
        archive.writestr("stop.txt", "the\n")
    mapper = "-mapper \"sh -c 'cat lists/stop.txt; echo > words.py'\""
    assert streaming(f"-archives lists.zip#lists -files words.py {FILES} {mapper}").parts == ["the\t\n"]
    assert "import" in (folder / "words.py").read_text()


@pytest.mark.parametrize(
    "config",
    [
        Config(api="old"),
        Config(api="old", reducers=3, split_bytes=20, buffer_bytes=1 << 20, sort_factor=2),
        Config(
            api="old", buffer_bytes=192, spill_percent=0.5, min_spills_for_combine=1, reduce_memory_bytes=99
        ),
    ],
)
def test_a_command_is_rewritten_for_other_input_and_settings(streaming, folder, monkeypatch, config):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    runs = []
    monkeypatch.setattr(
        "simulator.cli.streaming.simulate", lambda *a, **k: runs.append(simulate(*a, **k)) or runs[0]
    )
    given = "-files words.py -D mapred.map.tasks=5 -input x -jobconf my.own=1 -numReduceTasks 2 --check"
    options = parse([*given.split(), "-mapper", "sh -c 'echo $my_own $mapreduce_job_reduces'"])
    command = command_for(options, load(FABLE), config, folder / "case")
    assert streaming(command[2:]).status == 0 and ("--buffer-bytes" in command) == (
        config.buffer_bytes == 192
    )
    assert (runs[0].config, runs[0].inputs) == (config, load(FABLE))
    assert set(runs[0].output) == {(f"1 {config.reducers}", "")}


def test_a_checks_trial_tells_the_scripts_its_own_number_of_reducers(streaming, monkeypatch):
    seen = []

    def check(job, files, config, options):
        seen.append((simulate(job, files, config.replace(reducers=3)).output, options.allow))
        return 0

    monkeypatch.setattr("simulator.cli.streaming.check.check", check)
    streaming(f"--check --allow splits {FILES} -numReduceTasks 2 -mapper 'printenv mapreduce_job_reduces'")
    assert seen == [([("3", "")], ["splits"])]


@pytest.mark.slow
def test_part_files_are_written_without_a_second_copy_in_memory(folder):
    (folder / "m.py").write_text("for n in range(280_000):\n    print(n, 'x' * 1000, sep='\\t')")
    code = "import sys; from simulator.cli import main; main(); print(open('/proc/self/status').read())"
    command = [sys.executable, "-c", code, "streaming", *FILES.split(), "-mapper", "m.py"]
    said = subprocess.run(command, capture_output=True, text=True).stdout
    assert int(said.split("VmHWM:")[1].split()[0]) < 500_000
    (folder / "out" / "part-00000").unlink()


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
        "print(open('stop').read(), e['A'], e['my_own'], e['mapreduce_job_reduces'], "
        "e['map_input_file'][-9:])\n"
        "print('hello\\nreporter:counter:One,N,2\\nreporter:counter:Two,N,3', file=sys.stderr)"
    )
    done = streaming(f"-D my.own=2 -files src/m.py,src/list.txt#stop -cmdenv A=1 {FILES} -mapper m.py")
    assert (done.parts, done.err) == (["cat 1 2 1 fable.txt\t\n"], "hello\n")
    assert "\tOne\n\t\tN=2\n\tTwo\n\t\tN=3\n" in done.out


def test_a_script_with_no_first_line_runs_with_a_note(streaming):
    done = streaming(f"{FILES} -mapper words.py -reducer 'fold.py total' --html run.html")
    assert done.parts == [COUNTS] and "words.py has no #! line" in done.err and Path("run.html").exists()


def test_a_combiner_that_loses_a_key_field_gets_a_note_only_if_the_setting_mends_the_run(streaming):
    Path("other.txt").write_text(FABLE)
    two_fields, total = "-D stream.num.map.output.key.fields=2", "'python3 fold.py total'"
    job = f"-mapper 'python3 words_by_file.py' -combiner {total} -reducer {total}"
    done = streaming(f"{two_fields} -input fable.txt -input other.txt -input fable.txt -output out {job}")
    assert "add -D stream.num.reduce.output.key.fields=2" in done.err
    assert "reduce.output" not in streaming(f"{two_fields} -input fable.txt -output one {job}").err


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
        ("print 'one'", ["Python 2"]),
        ("for n in xrange(3): pass", ["Python 2"]),
        ("import helper", ["No module named", "sys.path.append"]),
    ],
)
def test_a_broken_script_gets_a_short_message(streaming, folder, code, words):
    (folder / "r.py").write_bytes(code.encode())
    done = streaming(f"-files r.py,words.py {FILES} -mapper 'python3 words.py' -reducer r.py")
    assert done.status and not done.parts and len(done.err) < 1500
    assert all(word in done.err for word in words), done.err


def test_a_failure_on_no_input_or_on_unread_input_says_what_to_do(streaming, folder):
    done = streaming(f"{FILES} -mapper cat -reducer 'grep the' -numReduceTasks 7")
    assert done.status == 1 and "must cope with no input" in done.err
    (folder / "fable.txt").write_text(FABLE * 3000)
    done = streaming(f"{FILES} -mapper 'head -1'")
    assert done.status == 1 and "Read to the end" in done.err


@pytest.mark.slow
def test_a_script_that_prints_without_end_is_stopped(streaming):
    done = streaming(f"{FILES} -mapper yes")
    assert done.status == 1 and "stuck in a loop" in done.err and "Limits(" not in done.err
    assert len(done.err) < 300
    assert "yes" not in [child.name() for child in psutil.Process().children()]


@pytest.mark.parametrize(
    "stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, pytest.param("timeout", marks=pytest.mark.slow)]
)
def test_nothing_outlives_a_stop(folder, stop, monkeypatch):
    monkeypatch.setenv("PID_FILE", str(folder / "pid"))
    (folder / "m.py").write_text(SLEEPS)
    code = "import signal, sys; from simulator.cli import main\n"
    code += "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
    code += "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    patience = f"mapred.task.timeout={3000 if stop == 'timeout' else 60_000}"
    command = [sys.executable, "-c", code, "streaming", "-D", patience, *FILES.split(), "-mapper", "m.py"]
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


@pytest.mark.slow
def test_an_mrjob_class_runs_through_its_own_flags(streaming):
    roles = mrjob_step("mr_word_freq_count.py", 0, "mapper", "combiner", "reducer")
    done = streaming(f"{FILES} {roles} --buffer-bytes 256")
    assert done.parts == ["".join(f'"{word}"\t{n}\n' for word, n in sorted(Counter(FABLE.split()).items()))]


@pytest.mark.slow
def test_an_mrjob_class_of_two_steps(streaming):
    stop_words = Path(examples.__file__).with_name("stop_words.txt")
    first = mrjob_step("mr_most_used_word.py", 0, "mapper", "combiner", "reducer")
    streaming(f"-input fable.txt -output step-0 -file {stop_words} {first}")
    done = streaming(
        f"-input step-0 -output out -mapper cat {mrjob_step('mr_most_used_word.py', 1, 'reducer')}"
    )
    assert done.parts == ['"cat"\t\n']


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
    done = streaming(f"{flag} hdfs:///user/ada/books {FILES} {COUNT}")
    assert (done.status, done.parts) == (2, []) and "has no HDFS" in done.err


def test_hadoops_own_flag_for_help(streaming, capsys):
    with pytest.raises(SystemExit, match="0"):
        streaming("-help")
    assert "-numReduceTasks" in capsys.readouterr().out


@pytest.mark.slow
def test_a_check_that_finds_no_fault_still_writes_the_player(streaming):
    assert streaming(f"-input fable.txt {COUNT} --check --html run.html").status == 0
    assert Path("run.html").exists()


def test_a_script_that_is_named_by_its_full_path_must_be_sent(streaming, folder):
    job = f"-input fable.txt -output out -mapper '{sys.executable} {folder}/words.py'"
    refused = streaming(job)
    assert refused.status == 2 and "other machines will lack it" in refused.err
    sent = streaming(f"-files words.py {job}")
    assert sent.status == 0 and "Call it words.py" in sent.err
