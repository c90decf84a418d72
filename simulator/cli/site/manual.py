"""The manual: the pages of docs/ and a reference made from the docstrings, built by Zensical."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ..lessons import DOCS

SETTINGS = Path(__file__).with_name("templates") / "zensical.toml"
TOOLS = ["zensical~=0.1.6", "mkdocstrings-python~=2.0"]
"""They are downloaded for the build, as JupyterLite is, so a student's install does not need them."""


def build_manual(output: Path, work: Path) -> None:
    """If the tools fail, say so and build nothing: the course does not need the manual."""
    shutil.copytree(DOCS, work / "docs", ignore=shutil.ignore_patterns("solutions", "*.py", "__pycache__"))
    shutil.copy(SETTINGS, work)
    for page in work.glob("docs/*.md"):
        page.write_text(_with_the_sites_links(page.read_text("utf-8")), "utf-8")
    with_tools = os.environ | {"PYTHONPATH": str(work / "tools"), "PYTHONUTF8": "1"}
    for command in ["pip", "install", "--target", "tools", *TOOLS], ["zensical", "build"]:
        done = subprocess.run([sys.executable, "-m", *command], cwd=work, env=with_tools, capture_output=True)
        if done.returncode:
            problem = f"The site will have the course but no manual, because `{' '.join(command)}` failed."
            print(done.stderr.decode(errors="replace")[-2000:], problem, sep="\n", file=sys.stderr)
            return
    (work / "site/404.html").unlink()  # Its links work only at the root of a server.
    shutil.move(work / "site", output)


def _with_the_sites_links(page: str) -> str:
    """A link to a lesson leads to its page. The site has no source or solutions, so those become text."""
    page = re.sub(r"\[([^][]+)\]\((?!\.\./notebooks/.+?\.ipynb)(\.\./|solutions)[^)]*\)", r"\1", page)
    return re.sub(r"\]\(\.\./notebooks/([\w-]+)\.ipynb", r"](../\1.html", page)
