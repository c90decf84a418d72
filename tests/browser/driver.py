"""Chromium, and a real JupyterLab on loopback, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
FIREFOX = shutil.which(os.environ.get("FIREFOX", "firefox-esr"))
SCREEN = {"width": 1280, "height": 720}
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false"},
}


@contextmanager
def chromium():
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


@contextmanager
def jupyterlab(folder, python=sys.executable):
    """Serve an empty folder, with settings of its own so that the user's are left alone."""
    folder = Path(folder)
    for name, values in SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    (folder / "root").mkdir()
    places = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "spaces",
        "JUPYTER_RUNTIME_DIR": "run",
    }
    env = os.environ | {name: str(folder / place) for name, place in places.items()}
    env.pop("MPLBACKEND", None)
    options = [
        *("--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"),
        f"--port={20000 + secrets.randbelow(10000)}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            [python, "-m", "jupyterlab", *options], cwd=folder / "root", env=env, stderr=log
        )
    try:
        yield JupyterLab(folder / "root", _address(folder, server))
    finally:
        server.terminate()
        server.wait()


def _address(folder, server):
    for _ in range(1200):
        log = (folder / "server.log").read_text()
        if "Control-C" in log:
            return json.loads(next((folder / "run").glob("jpserver-*.json")).read_text())
        if server.poll() is not None:
            break
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log}")


class JupyterLab:
    def __init__(self, root, address):
        self.root, self._url, self._token = root, address["url"], address["token"]
        self.front_page = f"{self._url}lab?token={self._token}"

    @contextmanager
    def run_all(self, browser, notebook, dark=False):
        """Open a notebook (a Path, or a list of code cells), press Run All, and give the page."""
        name = secrets.token_hex(4)
        if isinstance(notebook, Path):
            content = nbformat.read(notebook, 4)
        else:
            content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in notebook])
            content.metadata.kernelspec = {
                "name": "python3",
                "display_name": "Python 3",
                "language": "python",
            }
        nbformat.write(content, self.root / f"{name}.ipynb")
        page = browser.new_page(viewport=SCREEN)
        page.set_default_timeout(120_000)
        errors = []
        try:
            page.goto(f"{self._url}lab/workspaces/{name}/tree/{name}.ipynb?token={self._token}")
            kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
            page.wait_for_function(f"{kernel}?.status === 'idle'")
            page.on("pageerror", lambda error: errors.append(error))
            command(page, "apputils:change-theme", theme=f"JupyterLab {'Dark' if dark else 'Light'}")
            page.evaluate("window.jupyterapp.shell.collapseLeft()")
            command(page, "notebook:run-all-cells")
            page.set_default_timeout(30_000)
            yield page
            assert not errors
            page.evaluate(f"{kernel}.shutdown()")
        finally:
            page.close()


def command(page, name, **arguments):
    page.evaluate(
        "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }", [name, arguments]
    )


def press_jupyters_keys(page, control):
    """From a control in the first cell's output: run, save and the Run button. Yields after each."""
    notebook = "window.jupyterapp.shell.currentWidget"
    count = f"{notebook}.model.cells.get(0).executionCount"
    run_button = page.locator('.jp-NotebookPanel-toolbar [data-jp-item-name="run"]')
    for run in lambda: page.keyboard.press("Shift+Enter"), run_button.click:
        before = page.evaluate(count)
        control.focus()
        run()
        page.wait_for_function(f"{count} > {before} && {notebook}.content.activeCellIndex === 1")
        yield
    control.press("Control+s")
    page.wait_for_function(f"!{notebook}.context.model.dirty")
    yield
