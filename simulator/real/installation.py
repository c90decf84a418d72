"""Finding Java and Hadoop's jars, and saying what to install when they are absent."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from ..errors import SimulatorError

OLDEST_JAVA = 17
JARS = ("hadoop-client-*", "slf4j-api-*", "jcl-over-slf4j-*", "log4j-*")
NO_LEFTOVERS = "-XX:-UsePerfData"
"""Without this, every Java process writes to a folder of its own among the temporary files."""

GET_EXTRA = (
    'Install Combiner Lab with its extra "real": in a clone, run `pip install ".[real]"` or '
    '`uv run --extra real jupyter lab`. With no clone, give "pyspark>=4.3,<4.4" to `pip install` or to '
    "`uvx --with`."
)
GET_PYSPARK = f"pyspark, which carries Hadoop, is not installed. {GET_EXTRA}"
GET_JDK = (
    f"There is no JDK {OLDEST_JAVA} or newer in JAVA_HOME or, if that is not set, on the PATH. Install one, "
    "such as with `sudo apt install openjdk-17-jdk-headless` or `conda install -c conda-forge openjdk=17`."
)
UNSUPPORTED = {
    "win32": "On Windows, Hadoop needs winutils.exe and hadoop.dll, which pyspark lacks. Use WSL.",
    "emscripten": "Real Hadoop and Spark cannot run in a browser, which has no Java.",
}


class NotInstalled(SimulatorError):
    """Hadoop and Spark need something that this computer lacks. The message says how to install it.

    Examples:
        >>> from simulator import Job, run_on_hadoop, simulate
        >>> from simulator.real import NotInstalled
        >>> from simulator.teaching.examples import total, words
        >>> try:
        ...     run = run_on_hadoop(Job(words, total), "to be")
        ... except NotInstalled:
        ...     run = simulate(Job(words, total), "to be")
        >>> run.output
        [('be', 1), ('to', 1)]
    """


def missing() -> str:
    """Say what to install before Hadoop and Spark can run here. If nothing is missing, the text is empty.

    Examples:
        >>> from simulator.real import missing
        >>> print(missing() or "All is ready.")
        All is ready.
    """
    if sys.platform in UNSUPPORTED:
        return UNSUPPORTED[sys.platform]
    return "\n".join(
        advice for found, advice in [(classpath(), GET_PYSPARK), (_has_jdk(), GET_JDK)] if not found
    )


def require_installation() -> None:
    if advice := missing():
        raise NotInstalled(f"Real Hadoop and Spark cannot run here yet.\n{advice}")


def classpath() -> list[str]:
    spec = find_spec("pyspark")
    if spec is None or spec.origin is None:
        return []
    folder = Path(spec.origin).with_name("jars")
    return [str(jar) for pattern in JARS for jar in sorted(folder.glob(pattern))]


def jdk_program(name: str) -> str:
    """JAVA_HOME comes first, as it does for Spark."""
    home = os.environ.get("JAVA_HOME")
    return shutil.which(name, path=os.path.join(home, "bin") if home else None) or ""


def compile_java(sources: list[Path], folder: Path) -> None:
    """Compile against Hadoop's jars, into `folder`."""
    quick_start = "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"
    done = _javac(*quick_start, "-proc:none", "-cp", os.pathsep.join(classpath()), "-d", folder, *sources)
    if done.returncode:
        raise NotInstalled(f"Java cannot compile against this pyspark's Hadoop.\n{done.stderr}{GET_EXTRA}")


def _has_jdk() -> bool:
    version = jdk_program("javac") and re.search(r"javac (\d+)", _javac("-version").stdout)
    return int(version[1]) >= OLDEST_JAVA if version else False


def _javac(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [jdk_program("javac"), f"-J{NO_LEFTOVERS}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")
