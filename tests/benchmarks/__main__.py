"""Run every benchmark, or those named: python -m tests.benchmarks [peers shapes ...]"""

import subprocess
import sys

for name in sys.argv[1:] or [
    "jobs",
    "peers",
    "streaming",
    "mrjobs",
    "shapes",
    "views",
    "readers",
    "checker",
    "tasks",
    "player",
    "lab",
    "marking",
    "site",
    "waits",
]:
    print(f"\n## {name}\n", flush=True)
    # A process each, so that one's memory does not show in another's figures.
    subprocess.run([sys.executable, "-c", f"from tests.benchmarks.{name} import main; main()"], check=True)
