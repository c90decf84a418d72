"""JupyterLite's kernel runs this when it starts.

Pyodide fetches a library when a cell imports it. It cannot see the imports inside this package,
so a cell that names a feature gets that feature's libraries here.
"""

import os
import re
import sys
import warnings
from typing import Any

import pyodide_js
from IPython.core.getipython import get_ipython


async def _fetch_libraries(lines: list[str]) -> list[str]:
    features = {"pandas": r"sweep|to_frame|table|answers", "matplotlib": r"sweep|lineage_figure|to_gif|still"}
    code = "".join(line.partition("#")[0] for line in lines)
    for library, names in features.items():
        if re.search(rf"(\.|\bimport\b(\s*\([^)]*|.*))\b({names})\b", code):
            await pyodide_js.loadPackage(library, messageCallback=lambda _: None)
    return lines


def _explain_missing_library(shell: Any, kind: type, error: ModuleNotFoundError, *_: Any, **__: Any) -> None:
    if error.name in ("matplotlib", "numpy", "pandas", "PIL"):
        message = f"The browser has not fetched {error.name}. Check that you are online, "
        message += f"and run this cell again with `import {error.name}` at its top."
        shell._showtraceback(kind, message, [message])
    else:
        shell.showtraceback()


warnings.filterwarnings("ignore", "tqdm:disabling monitor")  # A browser has no threads.
shell: Any = get_ipython()
shell.Completer.use_jedi = False  # The site leaves it out.
sys.path.append("")  # The notebook's folder comes last, because it is slow to search.
# That folder never looks changed, so Python would not find a module that was put there later.
shell.events.register("pre_run_cell", lambda _: sys.path_importer_cache.pop(os.getcwd(), None))
shell.kernel.lite_transform_manager.line_transforms.append(_fetch_libraries)
shell.set_custom_exc((ModuleNotFoundError,), _explain_missing_library)
