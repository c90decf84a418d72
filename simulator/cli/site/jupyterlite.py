"""JupyterLite, with this package ready to import. Lessons that need no figure load nothing from elsewhere."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from ...errors import SimulatorError
from ..lessons import DOCS, NOTEBOOKS, PACKAGE, files_in
from .folder import checksum

# These are downloaded for the build, so that a student's install stays small and the site
# does not depend on the builder's versions.
JUPYTERLITE = "jupyterlite-pyodide-kernel==0.8.8"
WIDGETS = ["anywidget~=0.11.0", "comm~=0.2", "ipywidgets~=8.1", "psygnal~=0.17"]
WIDGET_FRONT_END = "jupyterlab_widgets~=3.0"
FROM_PYODIDE = ["ipython", "micropip", "tqdm", "typing-extensions"]
"""Pyodide's lock file names their versions, and what they need. All are pure Python."""
KERNEL = "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension"
STARTUP = "simulator/cli/site/kernel_startup.py"
STOP_BUTTON = {"name": "interrupt", "command": "notebook:restart-kernel", "icon": "ui-components:stop"}
"""A browser cannot interrupt Python. Only a restart ends an endless loop."""
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # keep_work.js does the saving.
    "@jupyterlab/notebook-extension:panel": {"toolbar": [STOP_BUTTON]},
}


def build_jupyterlite(lessons: Path, output: Path, work: Path, npm: str) -> None:
    tools, source = work / "tools", work / "source"
    pyodide = source / "static/pyodide"
    pyodide.mkdir(parents=True)
    _pip("install", "--target", tools, JUPYTERLITE)
    kernel = runpy.run_path(str(tools / "jupyterlite_pyodide_kernel/constants.py"))
    _download_pyodide(npm, kernel["PYODIDE_VERSION"], work, pyodide)
    # Each look into the notebook's folder is a request to the page, so only kernel_startup.py adds it.
    _replace(pyodide / "pyodide.mjs", 'sys.path.insert(0,"")', "sys.path")
    preloaded = _add_packages(pyodide, tools / KERNEL / "static/pypi", kernel["PYODIDE_CDN_URL"])
    _download_wheels(work, [WIDGET_FRONT_END])
    startup = f"/lib/python{kernel['PYODIDE_PYTHON_VERSION']}/site-packages/{STARTUP}"
    options = {"packages": preloaded, "env": {"PYTHONSTARTUP": startup, "PYTHONSAFEPATH": "1"}}
    site = {
        "appName": "Combiner Lab",
        "disabledExtensions": ["@jupyter-notebook/notebook-extension:tab-icon"],  # Its icons are missing.
        "exposeAppInBrowser": True,
        "litePluginSettings": {kernel["PYODIDE_KERNEL_PLUGIN_ID"]: {"loadPyodideOptions": options}},
        "settingsOverrides": SETTINGS,
    }
    extensions = [tools / KERNEL, *work.glob("jupyterlab_widgets-*.whl"), *pyodide.glob("anywidget-*.whl")]
    build = {
        # Pages link to "notebooks". "lab" would reopen every earlier lesson, each with its own kernel.
        "apps": ["notebooks", "tree", "edit", "lab"],
        "contents": [str(lessons)],
        "federated_extensions": [str(path) for path in extensions],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "output_dir": str(output),
    }
    _write_json(source / "jupyter-lite.json", {"jupyter-lite-schema-version": 0, "jupyter-config-data": site})
    _write_json(source / "jupyter_lite_config.json", {"LiteBuildConfig": build})
    with_tools = os.environ | {"PYTHONPATH": str(tools)}
    _run(sys.executable, "-m", "jupyterlite_core", "build", cwd=source, env=with_tools)
    _rename_modules(output)
    shutil.copy(Path(__file__).with_name("keep_work.js"), output)
    for app in "notebooks", "edit", "lab":
        page = output / app / "index.html"
        _replace(page, "await import(", "await import('../keep_work.js'); await import(")


def _download_pyodide(npm: str, version: str, work: Path, pyodide: Path) -> None:
    _run(npm, "pack", f"pyodide@{version}", cwd=work)
    with tarfile.open(work / f"pyodide-{version}.tgz") as archive:
        for member in archive:
            file = archive.extractfile(member)
            if file and member.name.endswith((".mjs", ".wasm", ".zip", "lock.json")):
                (pyodide / Path(member.name).name).write_bytes(file.read())


def _add_packages(pyodide: Path, kernel_wheels: Path, distribution: str) -> list[str]:
    """Put what the kernel starts with beside Pyodide, and name it. The rest stays in its `distribution`."""
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    packages = lock["packages"]
    for package in packages.values():
        package["file_name"] = f"{distribution}/{package['file_name']}"
    needed = _with_dependencies(FROM_PYODIDE, packages)
    _download_wheels(pyodide, [*WIDGETS, *(f"{name}=={packages[name]['version']}" for name in needed)])
    for wheel in kernel_wheels.glob("*.whl"):
        if not wheel.name.startswith("widgetsnbextension"):
            shutil.copy(wheel, pyodide)
    # The kernel insists on jedi, which has half of all the files. IPython completes names without it.
    ZipFile(pyodide / "jedi-0-empty.whl", "w").close()
    added = {}
    for path in [*sorted(pyodide.glob("*.whl")), _zip_this_package(pyodide)]:
        name, version = path.stem.split("-")[:2]
        added[_normal(name)] = {
            **{"name": _normal(name), "version": version, "file_name": path.name, "sha256": checksum(path)},
            **{"install_dir": "site", "package_type": "package", "imports": [], "depends": []},
        }
    packages.update(added)
    _write_json(pyodide / "pyodide-lock.json", lock)
    return list(added)


def _with_dependencies(names: Iterable[str], packages: dict[str, Any]) -> set[str]:
    found = set(map(_normal, names))
    return found.union(*(_with_dependencies(packages[name]["depends"], packages) for name in found))


def _normal(name: str) -> str:
    return name.lower().replace("_", "-")


def _zip_this_package(folder: Path) -> Path:
    path = folder / "package.zip"
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in files_in(PACKAGE):
            if {DOCS, NOTEBOOKS}.isdisjoint((PACKAGE / name).parents):
                archive.write(PACKAGE / name, PACKAGE.name / name)
    _precompile(folder)
    # A new name for new contents, so that no browser takes an old copy from its cache.
    return path.rename(folder / f"combiner_lab-{checksum(path)[:12]}.zip")


def _precompile(pyodide: Path) -> None:
    script = """
    import("./pyodide.mjs").then(async ({ loadPyodide }) => {
      const python = await loadPyodide();
      python.mountNodeFS("/pyodide", ".");
      python.FS.chdir("/pyodide");
      python.runPython(require("fs").readFileSync(process.argv[1], "utf8"));
    })"""
    _run("node", "--eval", script, Path(__file__).with_name("precompile.py"), cwd=pyodide)


def _rename_modules(output: Path) -> None:
    """Many web servers do not know that .mjs is JavaScript, and a browser then refuses to run it."""
    pyodide = output / "static/pyodide"
    _replace(output / "jupyter-lite.json", "pyodide.mjs", "pyodide.js")
    _replace(pyodide / "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.js")
    for module in pyodide.glob("*.mjs"):
        module.rename(module.with_suffix(".js"))


def _replace(path: Path, old: str, new: str) -> None:
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def _download_wheels(folder: Path, requirements: list[str]) -> None:
    pure = "--only-binary=:all:", "--platform=any", "--ignore-requires-python"
    _pip("download", "--no-deps", *pure, "--dest", folder, *requirements)


def _pip(*arguments: str | Path) -> None:
    _run(sys.executable, "-m", "pip", *arguments)


def _run(*command: str | Path, **options: Any) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    if done.returncode:
        raise SimulatorError(
            f"{' '.join(map(str, command))}\n{done.stderr[-2000:]}\nThe site was not built, because the "
            "command above failed. The build needs the network, and Node.js 18 or newer."
        )


def _write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content), "utf-8")
