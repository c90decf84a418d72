import csv
import gzip
import io
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import LimitExceeded, Limits, SimulatorError, read_table, simulate
from simulator.files import table_rows
from simulator.files.inputs import InputFile
from simulator.files.saving import save
from simulator.files.table_rows import first_row
from simulator.teaching.examples import EXAMPLES, SALES

CLEAN = "item,amount\ntea,1234.5\nNA,2\n007,-3\n"
LINES = "tea\t1234.5\nNA\t2\n007\t-3\n"


def read(text, key="item", value="amount", **options):
    return read_table(InputFile("sales.csv", text.encode()), key, value, **options)


@pytest.fixture(params=[1, 100_000], ids=["a row at a time", "at once"])
def any_chunking(request, monkeypatch):
    monkeypatch.setattr(table_rows, "CHUNK_ROWS", request.param)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "::"),
        CLEAN.replace(",", "   ").replace("\n", " \n "),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        "item,amount\ntea,1234.5,\nNA,2,\n007,-3,\n",
        "item,amount,\ntea,1234.5\nNA,2\n007,-3\n",
        "item;amount\ntea;1234,5\nNA;2\n007;-3\n",
        "item;amount\ntea;1.234,5\nNA;2\n007;−3\n",
        "item;amount\ntea;1\u202f234,5\nNA;2\n007;-3\n",
        "item;amount\ntea;1'234.5\nNA;2\n007;-3\n",
        'item,amount\ntea,"1.234,5"\nNA,2\n007,-3\n',
        'item,amount\ntea,"1,234.5"\nNA,2\n007,-3\n',
        '\ufeff"item","amount"\n"tea","1234.5"\n"NA","2"\n"007","-3"\n',
        " ITEM , Amount \n" + CLEAN.partition("\n")[2],
        "sep=^\n" + CLEAN.replace(",", "^"),
        '"Sales,\nby item"\nMarch, in full, as sold, in euros\n\n,\n' + CLEAN,
        CLEAN.replace("\n", "\n\n,\n  \n"),
        'note,amount,,item,note\n"a,\nb",1234.5,,tea,\n"\t",2,,NA,\n,-3,,007,"say ""hi"""\n',
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(text, any_chunking):
    assert read(text) == LINES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no table"),
        ("tea,1\ncake,2\n", "no column 'item' or 'amount'.*add a header row"),
        ("Sales\nitem;price\ntea;1\n", "no column 'amount'.*'item', 'price'"),
        ("item,amount,amount\ntea,1,2\n", "more than one column called 'amount': numbers 2 and 3"),
        ("item,amount\ntea,1,234\n", "Row 2 .* has 3 cells, but the header has 2: 'tea,1,234'"),
        ("item,amount\ntea,1,234,567\n", "Row 2 .* has 4 cells"),
        ("Sales\nitem,amount\na,1\nb,2\nc,3\nd,1,234,567\n", "Row 6 .* has 4 cells"),
        ("item,amount,note\ntea,1,234,\ncake,2,\n", "Row 2 .* has 4 cells"),
        ("item,amount,year\ncake,2,2020\ntea,2021\n", "Row 3 .* has 2 cells, but the header has 3"),
        ("item,amount\ntea,1\nSource: the till\n", "Row 3 .* has 1 cell,"),
        ("item,amount\ntea,1\nitem,amount\ncake,2\n", "Row 3 .* repeats the header"),
        ("item,amount\ntea,1\ncake,2\nTotal,3\n\n", "Row 4 .* row of totals"),
        ("item,amount\ntea,\n", "Row 2 .* nothing in the column 'amount'"),
        ("item,amount\ntea,1\n,2\n", "Row 3 .* nothing in the column 'item'"),
        ('item,amount\n"green\ntea",1\n', "Row 2 .* a tab or a line break"),
        ('item,amount\ntea,"1\t2"\n', "Row 2 .* a tab or a line break"),
        ('item,amount\n"tea,1\ncake,2\n', "Row 2 .* broken quotation marks"),
        ('item,amount\n"tea" pot,1\ncake,2\n', "Row 2 .* broken quotation marks"),
        ('item,amount\na,1\nb,2\nc,3\nd,4\n"tea" pot,1\n', "Row 6 .* broken quotation marks"),
        ('item,amount\ncake,2\ntea,"1,234"\n', "'1,234' in row 3.*thousands or decimals"),
        ("item;amount\ncake;2\ntea;1.234\n", "'1.234' in row 3.*thousands or decimals"),
        (
            'item\tamount\tnote\na\t1\t"great\nb\t2\tok\nc\t3\tsize 12"\nd\t4\tx\n',
            "Row 2 .* swallows.*Remove",
        ),
        ('item,amount,note\r\nz,0,\r\na,1,"great\r\n\r\nb,n/a,12"\r\n', "Row 3 .* swallows"),
        ('note, item, amount\n"great, a, 1\n12", b, 2\n', "Row 2 .* swallows"),
        ("item,amount,\na,1,5\nb,2,\n", "Row 2 .* has 3 cells, but the header has 2"),
        ("item,amount,,\na,1,,\nb,2,,5\n", "Row 3 .* has 4 cells, but the header has 2"),
        ("item;amount\na;1.500\nb;n/a\nc;n/a\n", "'1.500' in row 2.*thousands or decimals"),
        ("item;amount\na;1,500\nb;-\nc;NULL\n", "'1,500' in row 2.*thousands or decimals"),
        ("item;amount\na;1.500\nb;ask\nc;sold out\n", "'1.500' in row 2.*thousands or decimals"),
        ("item;amount\na;1.200.300\nb;1.2.3\n", "'1.200.300' in row 2.*as_typed=True"),
        ('item,amount\na,"101,102,103"\nb,104\n', "'101,102,103' in row 2.*a list.*as_typed=True"),
        ('item,amount\na,"1,2"\nb,"10,20"\n', "'1,2' in row 2.*a list"),
        ("item\tamount\na\t101 102\nb\t104\n", "'101 102' in row 2.*a list"),
        ("item;amount\na;1.234\nb;1.000.000\n", "'1.234' in row 2.*thousands or decimals"),
        ("item;amount\na;12,34,567\nb;7\n", "'12,34,567' in row 2.*a list"),
        ("item\tamount\na\t1,2\nb\t3,4,5\nc\t6\n", "'3,4,5' in row 3, so '1,2' in row 2 may be a list"),
        ("item;amount\na;1,2\nb;a,b\nc;c\n", "'a,b' in row 3, so '1,2' in row 2 may be a list.*as_typed"),
        ('item,amount\ntea,1\n",2\n",3\n', "Row 3 .* swallows"),
        ('item,amount\ntea,1\n",2\n', "Row 3 .* broken quotation marks"),
        ('amount,item\n1,tea\n2,"\n3,"\n', "Row 3 .* swallows"),
        ('shop, item, amount\nx, a, p\n", b, q\n", c, r\n', "Row 3 .* swallows"),
        ("item,amount\ntea,1\n\ufeffitem,amount\ncake,2\n", "Row 3 .* repeats the header"),
        ('item,amount\ntea,1\n\ufeff"AMOUNT","Item"\n2,cake\n', "Row 3 .* repeats the header"),
        ("item,amount\ntea,1\ncake,2\nTotal Result,3\n", "Row 4 .* row of totals"),
        ("item,amount\ntea,1\ncake,3\nTotal,4\nAverage,2\n", "Row 5 .* row of totals"),
        ("item;amount\ntea;1,5\ncake;2.5\n", "two ways: '2.5' in row 3, and '1,5' in row 2"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, message, any_chunking):
    with pytest.raises(SimulatorError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        ("1,234 2", {"decimal": "."}, "1234 2"),
        ("1,234 2", {"decimal": ","}, "1.234 2"),
        ("1,234 2", {"as_typed": True}, "1,234 2"),
        ("1,234 2.5", {}, "1234 2.5"),
        ("1,234 2,5", {}, "1.234 2.5"),
        ("1.234 0.125", {}, "1.234 0.125"),
        ("1.234 1.000.000", {"decimal": ","}, "1234 1000000"),
        ("101,102,103 104", {"as_typed": True}, "101,102,103 104"),
        ("1,234,567 2.5", {}, "1234567 2.5"),
        ("1'234'567 2", {}, "1234567 2"),
        ("192.168.100.200 7", {}, "192.168.100.200 7"),
        ("12,34,567 1,5E+03", {"as_typed": True}, "12,34,567 1,5E+03"),
        ("12,34,567 007", {"decimal": "."}, "1234567 007"),
        ("1,5E+03 n/a", {}, "1.5E+03 n/a"),
        ("1.500 1.234,5 n/a n/a n/a", {}, "1500 1234.5 n/a n/a n/a"),
        ("1.500 1.234,5 x y z", {}, "1500 1234.5 x y z"),
        ("192.168.100.200 10.0.0.1", {}, "192.168.100.200 10.0.0.1"),
        ("192.168.100.200", {}, "192.168.100.200"),
        ("192.168.100.200", {"decimal": ","}, "192168100200"),
        ("1,2 a,b c", {"as_typed": True}, "1,2 a,b c"),
        ("1,5 12% $5 ask ask", {}, "1.5 12% $5 ask ask"),
    ],
)
def test_the_whole_column_decides_how_its_numbers_are_read(cells, options, values, any_chunking):
    text = "item;amount\n" + "".join(f"1,0;{cell}\n" for cell in cells.split())
    assert read(text, **options) == "".join(f"1,0\t{value}\n" for value in values.split())


@pytest.mark.parametrize("note", ["one\ntwo", "Ann Lee\n4 High St, Leeds, UK", "sizes:\nS,M,L\nand more"])
def test_a_real_note_of_several_lines_is_one_cell(note):
    assert read(f'item,amount,note\na,1,"{note}"\nb,2,x\n') == "a\t1\nb\t2\n"


@pytest.mark.parametrize(
    ("text", "key", "value", "lines"),
    [
        ("S1,19000101,TMAX,-20,,,E,\nS2,19000101,TMAX,35,,,E,\n", 0, 3, "S1\t-20\nS2\t35\n"),
        ("1::70::5::900000000\n2::70::3::900000060\n", 1, 2, "70\t5\n70\t3\n"),
        ('1::"Up", The::Comedy|Drama\n2::Heat::Action\n', 1, 2, '"Up", The\tComedy|Drama\nHeat\tAction\n'),
        ("1,Up,Comedy|Drama\n2,Heat,Action\n", 1, 0, "Up\t1\nHeat\t2\n"),
        ("tea;1,5\r\n\r\n;\r\ncake;2,25\r\n", 0, 1, "tea\t1.5\ncake\t2.25\n"),
        ("Lee, Ann\t1\nLi, Bo\t2\n", 0, 1, "Lee, Ann\t1\nLi, Bo\t2\n"),
        (' tea   1\n"iced tea" 2 \n', 0, 1, "tea\t1\niced tea\t2\n"),
        ("\ufeffsep=^\ntea^1\n\ufeffcake^2\n", 0, 1, "tea\t1\ncake\t2\n"),
        ("item,amount\ntea,1\nTotal,1\n", 0, 1, "item\tamount\ntea\t1\nTotal\t1\n"),
    ],
)
def test_by_position_every_row_is_data(text, key, value, lines, any_chunking):
    assert read(text, key, value) == lines


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "holds no table"),
        ("tea\ncake\n", "no column 1.*1 cell. Count from 0"),
        ("March\ntea,1\ncake,2\n", "Row 1 .* has 1 cell, but most rows have 2"),
        ("Sales, March\ntea;1,5\ncake;2,5\n", "Row 1 .* has 1 cell"),
        ("tea,1\ncake,1,234\nbun,3\n", "Row 2 .* has 3 cells"),
        ("tea,1\ncake,\n", "Row 2 .* nothing in the column 1"),
        ("a,b|c\nd,e|f\n", "Either ',' or '|' .* separator=','"),
    ],
)
def test_a_doubtful_table_with_no_header_is_refused(text, message):
    with pytest.raises(SimulatorError, match=message):
        read(text, 0, 1)


def test_a_separator_can_be_named():
    assert read("a,b|c\nd,e|f\n", 0, 1, separator="|") == "a,b\tc\nd,e\tf\n"
    assert read("item<>amount\ntea<>1\n", separator="<>") == "tea\t1\n"


def test_the_first_row_keeps_each_cell_in_its_position():
    assert first_row(InputFile("a.csv", b"March;;\n\ntea;;1\ncake;;2\n")) == ["tea", "", "1"]


def test_a_last_key_that_only_starts_like_a_total_is_data():
    assert read("item,amount\nHeat,1\nTotal Recall,2\n") == "Heat\t1\nTotal Recall\t2\n"


def test_a_point_is_decimal_where_commas_separate():
    assert read("item,amount\ntea,1.234\n") == "tea\t1.234\n"


def test_a_named_decimal_mark_must_fit():
    with pytest.raises(SimulatorError, match="'1,5' in row 2, which does not fit"):
        read("item;amount\ntea;1,5\n", decimal=".")


def test_empty_cells_can_be_skipped_or_kept(any_chunking):
    text = "item,amount\ntea,\n,2\ncake,3\n"
    assert read(text, empty="skip") == "cake\t3\n"
    assert read(text, empty="keep") == "tea\t\n\t2\ncake\t3\n"


def test_an_exact_name_wins_and_a_header_alone_is_no_input():
    assert read("Item,item,amount\na,b,1\n") == "b\t1\n"
    assert read("item,amount\n") == ""


def test_a_file_feeds_a_job(tmp_path):
    path = tmp_path / "sales.csv.gz"
    path.write_bytes(gzip.compress(("item;amount\n" + SALES.replace("\t", ";")).encode("utf-16")))
    job = EXAMPLES["Largest sale"].job
    lines = read_table(str(path), "item", "amount", encoding="utf-16")
    assert simulate(job, lines).output == simulate(job, SALES).output
    with pytest.raises(SimulatorError, match="not UTF-8"):
        read_table(path, "item", "amount")
    with pytest.raises(LimitExceeded, match="input_bytes"):
        read_table(path, "item", "amount", encoding="utf-16", limits=Limits(input_bytes=100))


def test_what_is_not_a_table_is_named(tmp_path):
    for path, message in [
        (tmp_path / "Sales.XLSX", "spreadsheet"),
        (tmp_path, "folder"),
        (tmp_path / "missing.csv", "Cannot read"),
        (CLEAN, "not the name of a file"),
    ]:
        with pytest.raises(SimulatorError, match=message):
            read_table(path, "item", "amount")


@pytest.mark.parametrize(
    "options",
    [
        {"key": 0},
        {"key": -1, "value": 0},
        {"key": True, "value": 0},
        {"value": " "},
        {"separator": ""},
        {"decimal": "dot"},
        {"empty": True},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(SimulatorError, match=next(iter(options))):
        read(CLEAN, **options)


cells = st.text('ab é😀,;|"0.\\', min_size=1, max_size=6).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(cells, st.text('a,;\t\n"', max_size=4), cells), max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_wrote_comes_back(rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("item", "note", "amount"), *rows])
    try:
        lines = read(text.getvalue(), as_typed=True)
    except SimulatorError as error:  # A note whose lines look like whole rows is refused on purpose.
        notes = (note.split("\n") for _, note, _ in rows if "\n" in note)
        assert "swallows" in str(error) and any(separator in n[0] and separator in n[-1] for n in notes)
    else:
        assert lines == "".join(f"{key}\t{value}\n" for key, _, value in rows)


@given(st.text('a1,;.\n\r\t" ', max_size=25))
def test_any_text_is_read_or_refused_in_words(body):
    try:
        lines = read("item,amount\n" + body)
    except SimulatorError as error:
        assert "row" in str(error).lower()
    else:
        assert all(line.count("\t") == 1 for line in lines.splitlines())


@given(st.lists(st.lists(st.integers(1, 999), min_size=1, max_size=4), max_size=4), st.sampled_from(", "))
def test_lists_of_numbers_are_never_run_together(lists, mark):
    values = [mark.join(map(str, numbers)) for numbers in [*lists, [101, 102, 103]]]
    lines = "".join(f"a\t{value}\n" for value in values)
    with suppress(SimulatorError):
        assert read(lines, 0, 1) == lines


def test_tables_need_only_the_standard_library():
    code = "from simulator import read_table"
    subprocess.run([sys.executable, "-S", "-c", code], cwd=Path(__file__).parent.parent, check=True)


def test_no_export_replaces_the_table_behind_a_run(tmp_path):
    (path := tmp_path / "sales.csv").write_text("item,amount\ntea,1\n")
    run = simulate(EXAMPLES["Largest sale"].job, [read_table(path, "item", "amount")])
    with pytest.raises(SimulatorError, match="is an input"):
        save(path, b"a page", run.inputs)
    assert path.read_text() == "item,amount\ntea,1\n"
