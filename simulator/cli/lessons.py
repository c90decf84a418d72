"""`combiner-lab lessons`: copy the lessons to a folder, and open them in JupyterLab."""

import os
from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from urllib.parse import quote

from ..errors import SimulatorError
from ..files.saving import save
from ..wording import amount

PACKAGE = Path(__file__).parents[1]
# A wheel holds the notebooks and the docs inside the package, and a checkout beside it.
NOTEBOOKS = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"
DOCS = NOTEBOOKS.with_name("docs")


def main(arguments: Sequence[str]) -> int:
    parser = ArgumentParser(
        prog="combiner-lab lessons",
        description="Copy the lessons to a folder, and open them. Files that are already there are kept.",
        epilog="Other options come last and go to JupyterLab, such as --port=8889.",
    )
    parser.add_argument("folder", nargs="?", default="combiner-lab-lessons", help="default: %(default)s")
    parser.add_argument("--no-open", action="store_true", help="only copy them")
    _, unknown = parser.parse_known_args(arguments)
    # Cut there, or the value of an option that is not ours would be taken for the folder.
    ours = list(takewhile(lambda argument: not (argument.startswith("-") and argument in unknown), arguments))
    options, for_jupyter = parser.parse_args(ours), arguments[len(ours) :]
    if for_jupyter and "--no-open" in arguments:
        parser.error(f"unrecognized arguments: {' '.join(for_jupyter)}")
    folder = Path(options.folder).expanduser().absolute()
    copied = copy_lessons(folder)
    print(f"The lessons are in {folder}: copied {amount(copied, 'file')}.", flush=True)
    if kept := len(files_in(NOTEBOOKS)) - copied:
        print(f"Kept {amount(kept, 'file')} already there. For a new copy, rename yours and run this again.")
    if not options.no_open:
        from jupyterlab.labapp import LabApp

        first = quote(min(NOTEBOOKS.glob("*.ipynb")).name)
        LabApp.launch_instance([str(folder), f"--LabApp.default_url=/lab/tree/{first}", *for_jupyter])
    return 0


def copy_lessons(folder: Path) -> int:
    """Copy those that the folder lacks, and count them."""
    lacking = [name for name in files_in(NOTEBOOKS) if not os.path.lexists(folder / name)]
    for name in lacking:
        make_folder((folder / name).parent)
        save(folder / name, (NOTEBOOKS / name).read_bytes())
    return len(lacking)


def files_in(folder: Path) -> list[Path]:
    """As relative paths, without what Jupyter and Python leave behind."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [name for name in names if not {".ipynb_checkpoints", "__pycache__"} & set(name.parts)]


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SimulatorError(f"Cannot make the folder {folder}: {error.strerror}. Name another.") from error
