"""`combiner-lab site`: build the course as a static site, with pages to read and notebooks to run."""

import shutil
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import SimulatorError
from ..lessons import copy_lessons, make_folder
from .folder import refuse_to_overwrite, update
from .jupyterlite import build_jupyterlite
from .manual import build_manual
from .pages import write_pages


def main(arguments: Sequence[str]) -> int:
    parser = ArgumentParser(
        prog="combiner-lab site",
        description="Build the course and its manual as a static site. It needs the network, and npm.",
    )
    parser.add_argument("folder", help="a new folder, or one that holds an earlier build")
    folder = Path(parser.parse_args(arguments).folder).expanduser()
    if not (npm := shutil.which("npm")):
        raise SimulatorError(
            "Building the site needs npm, to download Pyodide. Install Node.js, which includes it: "
            "`sudo apt install npm`, `brew install node` or `winget install OpenJS.NodeJS`."
        )
    refuse_to_overwrite(folder, [Path("index.html")])  # The likeliest clash, found before the wait.
    make_folder(folder)
    with TemporaryDirectory() as scratch:
        lessons, work, site = (Path(scratch, name) for name in ("lessons", "work", "site"))
        copy_lessons(lessons)
        print("Building JupyterLite", flush=True)
        build_jupyterlite(lessons, site / "lite", work, npm)
        print("Building the manual", flush=True)
        build_manual(site / "manual", work / "manual")
        write_pages(lessons, site)
        (site / ".nojekyll").touch()  # Without it, GitHub Pages drops files whose names start with "_".
        # Most Python projects ignore any folder named "build", and JupyterLite's code is in one.
        (site / "lite/.gitignore").write_text("!*\n")
        update(folder, site)
    print(f'The site starts at {folder / "index.html"}. To try it: python -m http.server -d "{folder}"')
    return 0
