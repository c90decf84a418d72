"""Install the committed project in each way that the docs offer, and drive lesson 1's player in each.

    python -m scripts.check_installs [wheel git conda binder colab lowest]

With the wheel and the git URL, it also runs the commands of the manual's pages on checking and grading.
It needs the network, uv, npm, micromamba and Chromium, and takes several minutes.
"""

import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser import driver
from tests.browser.test_lesson_one import see_the_wrong_answer
from tests.test_docs import follow

ROOT = Path(__file__).parent.parent
GIT = '"git+file://$PWD/clone"'
# From Colab's own list, pip-freeze.txt in the repository googlecolab/backend-info.
COLAB = (
    "anywidget==0.9.21 ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 jupyter_client==7.4.9 "
    "jupyter_server==2.20.0 matplotlib==3.10.0 nbconvert==7.17.2 numpy==2.1.3 pandas==2.2.3 pillow==11.3.0 "
    "psutil==5.9.5 tqdm==4.67.3 traitlets==5.7.1"
)
TESTS_OF_LIBRARIES = "tests/lab tests/views tests/test_lessons.py tests/test_limits.py tests/test_trace.py"
PAGES = "streaming.md", "mrjob.md", "grading.md"
ROUTES = {
    "wheel": [
        "uv build -q clone && uv venv -q env && uv pip install -q -p env clone/dist/*.whl",
        "env/bin/combiner-lab site public && test -f public/manual/reference.html",
        "env/bin/python -m pip install -q mrjob setuptools standard-pipes",
    ],
    "git": [
        f"uvx -q --from {GIT} combiner-lab lessons course --no-open",
        f"uvx -q --from {GIT} combiner-lab site public && test -f public/manual/reference.html",
        f"uv venv -q env && uv pip install -q -p env 'combiner-lab[mrjob] @ '{GIT}",
    ],
    "conda": ["cd clone && micromamba create -q -y -p ../env -f environment.yml"],
    "binder": [
        "micromamba create -q -y -p ./env -f clone/binder/environment.yml",
        "cd clone && JUPYTERLAB_WORKSPACES_DIR=../lab/spaces micromamba run -p ../env binder/postBuild",
    ],
    "colab": [
        f"uv venv -q env && uv pip install -q -p env pip {COLAB}",
        f"env/bin/python -m pip install -q {GIT}",
        f"env/bin/python -m pip install -q --no-index {COLAB}",  # Fails if any of them was replaced.
    ],
    "lowest": [
        "uv venv -q -p 3.11 env",
        "uv pip install -q -p env --resolution lowest-direct -r clone/pyproject.toml",
        "uv pip install -q -p env ./clone hypothesis pytest",
        "env/bin/combiner-lab site public",
        f"cd clone && ../env/bin/python -m pytest -q --tb=short {TESTS_OF_LIBRARIES}",
    ],
}


def check(route, folder, browser):
    subprocess.run(["git", "clone", "-q", ROOT, folder / "clone"], check=True)
    for command in [*ROUTES[route], "env/bin/combiner-lab lessons course --no-open"]:
        subprocess.run(command, shell=True, cwd=folder, check=True)
    for name in PAGES if route in ("wheel", "git") else ():
        with TemporaryDirectory() as empty, chdir(empty):
            follow((folder / "clone/docs" / name).read_text("utf-8"), programs=folder / "env/bin")
    with driver.jupyterlab(folder / "lab", folder / "env/bin/python") as lab:
        if route == "binder":
            (lab.root / "notebooks").symlink_to(folder / "clone/notebooks")
            page = browser.new_page()
            page.goto(lab.front_page)
            page.get_by_role("heading", name="1. Combined twice").wait_for()
            page.close()
        with lab.run_all(browser, next(folder.glob("course/01-*"))) as page:
            see_the_wrong_answer(page)


if __name__ == "__main__":
    with driver.chromium() as browser:
        for route in sys.argv[1:] or ROUTES:
            with TemporaryDirectory() as scratch:
                check(route, Path(scratch), browser)
            print(f"{route}: lesson 1 runs, and its player reaches the wrong answer", flush=True)
