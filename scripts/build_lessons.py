"""Run the solved lessons in docs/solutions, and make the students' copies in notebooks from them.

    python scripts/build_lessons.py [NOTEBOOK_NAME ...]

docs/contributing.md lists the tags and metadata that this acts on.
"""

import copy
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parent.parent
SOLVED, STUDENT = ROOT / "docs" / "solutions", ROOT / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(notebook, folder):
    client = NotebookClient(copy.deepcopy(notebook), record_timing=False, store_widget_state=False)
    return client.execute(cwd=str(folder))


def for_reading(notebook):
    """Keep only what shows without a kernel: a player's still, but no widget, progress bar or warning."""
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                o for o in cell.outputs if o.get("name") != "stderr" and WIDGET not in o.get("data", {})
            ]
            for output in (o for o in cell.outputs if "text" in o):  # A check's folder is new each time.
                output.text = re.sub(r"\S*combiner-check-\w+", "FOLDER", output.text)
    return notebook


def folded(title, text, cell_id):
    return new_markdown_cell(
        f"<details><summary><b>{title}</b></summary>\n\n{text}\n\n</details>", id=cell_id
    )


def student_copy(solved):
    """It has no stored output, which would give the predictions away."""
    cells = []
    for cell in solved.cells:
        tags = cell.metadata.get("tags", [])
        if "reveal" in tags:
            cells.append(folded("What happened? Open this once you have run it.", cell.source, cell.id))
        elif cell.cell_type == "markdown":
            cells.append(cell)
        elif "figures" not in tags:
            cells.append(new_code_cell(cell.metadata.get("starter", cell.source), id=cell.id))
        if "starter" in cell.metadata:
            cells.append(folded("Solution", f"```python\n{cell.source}\n```", f"{cell.id}-solution"))
    return new_notebook(cells=cells, metadata=solved.metadata)


if __name__ == "__main__":
    for path in [SOLVED / name for name in sys.argv[1:]] or sorted(SOLVED.glob("*.ipynb")):
        with TemporaryDirectory() as folder:  # A lesson may write files.
            solved = for_reading(executed(nbformat.read(path, 4), folder))
        nbformat.write(solved, path)
        nbformat.write(student_copy(solved), STUDENT / path.name)
        print(path.name)
