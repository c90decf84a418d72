import pytest

from simulator import Job, SimulatorError, simulate
from tests.recorded import jobs, replay


def test_no_key_reaches_the_page_as_markup(tmp_path):
    simulate(Job(jobs.lines, jobs.total), "</script><b>x").to_html(tmp_path / "run.html")
    page = (tmp_path / "run.html").read_text("utf-8")
    assert page.count("</script>") == 1
    assert "<b>x" not in page


@pytest.mark.parametrize("export", ["to_html", "to_gif"])
def test_a_missing_folder_is_named(tmp_path, export):
    with pytest.raises(SimulatorError, match="its folder does not exist"):
        getattr(replay("empty-input"), export)(tmp_path / "missing" / "run")


def test_a_wrong_option_is_named(tmp_path):
    with pytest.raises(SimulatorError, match=r"no option 'folow'\. Its options are: follow, predict"):
        replay("empty-input").to_html(tmp_path / "run.html", folow="the")


def test_the_runs_own_input_is_never_replaced(tmp_path):
    (book := tmp_path / "book.txt").write_text("a b")
    with pytest.raises(SimulatorError, match="input"):
        simulate(Job(jobs.words, jobs.total), book).to_html(book)
    assert book.read_text() == "a b"
