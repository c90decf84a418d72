"""Why a job failed: the innermost cause that says something, or the script's own exception.

No pattern here is tied to the start of a line, since Docker, Airflow and the like put their own words there.
"""

import re
from itertools import takewhile
from os.path import commonprefix

# Where Hadoop or mrjob reports what ended the job, best first. An error anywhere else may be harmless.
REPORT_STARTS = [
    r"failed with state \w+ due to:(?! task failed)",
    r"{task}_\d+, status ?: failed",
    r"status ?: failed|cause of failure:|messages for this task:",
    r"\bjob_\w+(?= *\n.*\w\.\w*(?:Exception|Error)\b)",  # The local runner gives only the job's id.
    r"(?<![a-z] )\b(?=(?-i:Error): )",
    r'(?:error launching job|job failed:|not successful\. error:|in thread "main")[ :,]+',
    r"(?=pipemapred.*subprocess failed)",
]
THROWN = r"(?:[a-z]\w*\.)*(?:[A-Z][\w$]*)?(?:Exception|Error|Throwable|StopIteration)\b"
SHARED_PREFIX = re.compile(r"^(.*[|:\]-] |).*")  # Only up to a mark, since the messages may begin alike too.
LINE = re.compile(".*")
NEXT_MESSAGE = re.compile(
    rf"(?!.*(?:Caused by:|\bat \S+\(|[:-] +{THROWN}: ))"
    r".*\b(?:INFO|WARN|ERROR|FATAL) +(?:\[.*?\] *)?\[?[a-z]\w*\.[\w.$]+\]?(?: ?[:-]| \()"
    r'|.*(?:Status ?: FAILED|failed with state|in thread "main"|Counters: \d|map \d+%|\d+ of \d+ failed)'
)
CAUSE = re.compile(rf"(?:(?:Error|Diagnostics|Exception message): +|(?<![\w.])(?={THROWN}(?::|$)))(.+)")
CLASS_NAMES = re.compile(rf"^(?:{THROWN}: *)+")
SAYS_NOTHING = re.compile(
    r"(?i)^NA\b|InvocationTargetException$|^Exception from container-launch|CalledProcessError|StepFailed"
    r"|(?:job|command|pipemapred) failed[!.]"
)
JAVA_FRAME = re.compile(r"\bat \S+\((?P<file>\w+\.java):(?P<line>\d+)\)")
PYTHON_FRAME = re.compile(r'File "(?P<folder>[^"]*[/\\])?(?P<file>[^"]+)", line (?P<line>\d+)')
PYTHON_EXCEPTION = re.compile(rf"(?<![\w.]){THROWN}(?:: .*|$)")
ANY_EXCEPTION = re.compile(r"[\w.]+(?:: .*|$)")
LIBRARY_FOLDER = re.compile(r"(?i)[/\\](?:lib|mrjob)[/\\]")
SHELL_ERROR = re.compile(
    r"(?<![\w./-])(?:[\w./-]*/)?(?:env|sh|bash|python[\d.]*|[\w.-]+\.(?:py|sh)): "
    r".{,300}(?:No such file or directory|not found|Permission denied)"
)
STATUS = re.compile(r"(?i)(?:with code|exit ?code|status of)(?::| is)? (\d+)")
STATUSES = {
    "1": "the program stopped with an error of its own, as Python does after an exception",
    "2": "the program could not begin, most often because Python did not find the script's file (send it "
    "with -files), or because a script with no #! line was run by the shell",
    "126": "a program was found but could not be executed, so check its permissions (chmod +x)",
    "127": "a program was not found, so for a script check that its #! line names a program that every "
    "machine has, and that its lines do not have Windows line ends",
    "137": "the program was killed (SIGKILL), most often because it used more memory than it was allowed",
    "143": "the program was told to stop (SIGTERM), as Hadoop does to a task that passes its limit of "
    "memory or time, or whose job is killed",
}
LONGEST_QUOTE = 400


def why_it_failed(log: str, job_id: str) -> str:
    """In whole sentences. The quotation comes last, where no full stop need follow it."""
    report = _report(log)
    cause = _innermost_cause(report)
    status = next(iter(STATUS.findall("\n".join([cause, *report]))), "")
    said = f"Exit status {status} means that {STATUSES[status]}. " if status in STATUSES else ""
    task = re.search(r"(?i)task failed task_\w+_([mr])_\d+", log)
    side = f"A {'map' if task[1] == 'm' else 'reduce'} task failed. " if task else ""
    on_yarn = re.fullmatch(r"\d+_\d+", job_id)
    command = f"`yarn logs -applicationId application_{job_id}`" if on_yarn else "`yarn logs`"
    # Hadoop sees only that a script ended. The script's own words say why.
    raised, is_vague = _scripts_exception(log), re.search(r"with code 1$|Broken pipe|Stream closed", cause)
    if status in ("2", "126", "127") and (complaints := SHELL_ERROR.findall(log.split("Running job")[-1])):
        cause = complaints[-1]
    elif is_vague or cause in raised:
        if cause and not raised:
            said += f"The script's own error is in the failed task's stderr log, which {command} prints. "
        cause = raised or cause
    if not cause:
        return (
            f"{side}The text does not show why. Paste the log of a failed task too, which {command} prints."
        )
    return f"{side}{said}It reports: {cause[:LONGEST_QUOTE]}"


def _report(log: str) -> list[str]:
    """The task that ended the job comes before others, which may have failed once and then finished."""
    named = re.search(r"(?i)task failed task(\w+)", log)
    for pattern in REPORT_STARTS:
        for start in re.finditer(pattern.format(task=named[1] if named else ""), log, re.IGNORECASE):
            if _innermost_cause(report := _lines_from(start)):
                return report
    return []


def _lines_from(start: re.Match[str]) -> list[str]:
    """Up to the log's next message, and without what stands before each line."""
    log = start.string
    heading = log[log.rfind("\n", 0, start.start()) + 1 : start.start()]
    lines = (found[0] for found in LINE.finditer(log, start.end()))
    report = [next(lines)]
    for line in takewhile(lambda line: not NEXT_MESSAGE.match(line), lines):
        shared = commonprefix([heading, line])  # noqa: RUF071
        report.append(line.removeprefix(SHARED_PREFIX.sub(r"\1", shared)))
    return [line.strip() for line in report if line.strip()]


def _innermost_cause(report: list[str]) -> str:
    """A report with no exception in it, as for a task that timed out, says it all in its first line."""
    cause = place = ""
    for line in report:
        if (found := CAUSE.search(line)) and not SAYS_NOTHING.search(found[1]):
            inner, outer = CLASS_NAMES.sub("", found[1].strip()), CLASS_NAMES.sub("", cause)
            # 'Cannot run program "x": error=2' says more than its own cause, 'error=2'.
            if inner == outer or inner not in outer:
                cause, place = found[1].strip(), ""
        elif frame := JAVA_FRAME.search(line):  # The frames of Java and Hadoop are already gone.
            place = place or _place(frame)
    if not cause and report and not SAYS_NOTHING.search(report[0]):
        return report[0]
    return cause and cause + place


def _scripts_exception(log: str) -> str:
    """The end of the last Python traceback, with the last line of the script's own that it names."""
    raised = place = ""
    margin = None  # Inside a traceback: the column where its exception will start.
    for line in map(str.rstrip, log.split("\n")):
        if frame := PYTHON_FRAME.search(line):
            margin = frame.start() - len("  ")
            place = place if LIBRARY_FOLDER.search(frame["folder"] or "") else _place(frame)
        elif margin is not None:
            at_margin = margin >= 0 and ANY_EXCEPTION.match(line, margin)
            if found := PYTHON_EXCEPTION.search(line) or at_margin:
                raised = raised if SAYS_NOTHING.search(found[0]) else found[0] + place
                margin, place = None, ""
    return raised


def _place(frame: re.Match[str]) -> str:
    return f" (line {frame['line']} of {frame['file']})"
