"""The jobs that run here, under mrjob's own runner and on Hadoop, and the way to record them on Hadoop:

python -m tests.mrjobs.cases mapred streaming
"""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mrjob import examples
from mrjob.job import MRJob

JOBS, SHIPPED = Path(__file__).with_name("jobs"), Path(examples.__file__).parent
STORY, RECORDED = JOBS / "story.txt", Path(__file__).with_name("on_hadoop.json")
CASES = {
    JOBS / "rarest.py": ["--most", "4"],
    JOBS / "longest_first.py": [],
    JOBS / "letters.py": ["--skip", str(JOBS / "skipped.txt")],
    SHIPPED / "mr_word_freq_count.py": [],
    SHIPPED / "mr_most_used_word.py": [],
    SHIPPED / "mr_next_word_stats.py": [],
    SHIPPED / "mr_wc.py": [],
    SHIPPED / "mr_count_lines_right.py": [],
}
COUNTER = re.compile(
    r"\t((?:Map|Combine|Reduce) (?:in|out)put \w+|Map output materialized bytes|Spilled Records"
    r"|Skipped|Rankings)=(\d+)"
)


def counters_in(log):
    return {name: int(total) for name, total in COUNTER.findall(log)}


def on_hadoop(streaming, path, options, folder):
    """Each step, with the arguments that mrjob's Hadoop runner makes for it."""
    variables = runpy.run_path(str(path)).values()
    (kind,) = (one for one in variables if isinstance(one, type) and MRJob in one.__bases__)
    kind.mr_job_script = classmethod(lambda _: str(path))
    how = ["-r", "hadoop", "--no-conf", "--no-bootstrap-mrjob", "--python-bin", sys.executable]
    runner = kind([*how, *options, str(STORY)]).make_runner()
    runner.get_hadoop_version, runner._wd_mirror = lambda: "3.3.0", lambda: None
    runner._dest_in_wd_mirror = runner._upload_mgr.uri = lambda path, name=None: path
    runner._step_output_uri = lambda number: f"{folder}/{number}"
    runner._step_input_uris = lambda number: [f"{folder}/{number - 1}" if number else str(STORY)]
    for number in range(runner._num_steps()):
        command = [*streaming, *runner._hadoop_streaming_jar_args(number)]
        log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        parts = [part.read_text("utf-8") for part in sorted(Path(folder, str(number)).glob("part-*"))]
        yield {"parts": parts, "counters": counters_in(log[log.rindex("Counters:") :])}


if __name__ == "__main__":
    recorded = {}
    for path, options in CASES.items():
        with TemporaryDirectory() as folder:
            recorded[path.name] = list(on_hadoop(sys.argv[1:], path, options, folder))
    RECORDED.write_text(json.dumps(recorded, indent=1) + "\n")
