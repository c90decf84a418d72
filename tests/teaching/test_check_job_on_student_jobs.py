import pytest

from simulator import check_job
from tests.teaching.whole_jobs import CASES

# Each was read against the job's `why`.
CAUSES = {
    "HEADER": "store totals, first line skipped|item totals by DictReader|biggest sale, header flag",
    "CARRIES_STATE": "ratings per film block|index of line numbers|bigrams across lines",
    "SPLITS_DO_NOT_MERGE": "frequent pairs pruned in the mapper|mean of the mappers' means",
    "FIRST_OR_LAST": "landing page by first value",
    "TIE": "best student, first of a tie",
    "ONE_SIDE_FIRST": "join that expects the name first",
    "VALUE_ORDER": "sessions from unsorted times|matrix product by position|median of padded marks",
    "NO_TAB": "store totals with a comma for a tab",
    "NO_PARTITIONER": "sessions, two key fields, no partitioner|secondary sort with no partitioner",
    "PARTITIONER_SPLITS_KEY": "class size partitioned by grade",
    "NEEDS_ONE_REDUCER": "top three words on three reducers|visitor count on two reducers",
    "KEY_ORDER": "combiner prints the commonest first",
}
CAUSE_OF = {name: cause for cause, names in CAUSES.items() for name in names.split("|")}
# The checker knows only the values in its input, and these two inputs lack the one that shows the fault.
MORE_LINES = {
    "best student, first of a tie": "maths,fay,93\n",
    "class size partitioned by grade": "maths,fay,12\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_the_verdict_and_its_cause_are_true(name, tmp_path):
    case = CASES[name]
    inputs = case.inputs + MORE_LINES[name] if name in MORE_LINES else case.inputs
    verdict = check_job(case.make(tmp_path), inputs, config=case.config)
    assert [finding.aspect for finding in verdict.findings] == ([case.aspect] if case.aspect else []), verdict
    assert verdict.findings or len(repr(verdict).splitlines()) <= 5
    if name in CAUSE_OF:
        assert verdict.causes[0].name == CAUSE_OF[name], verdict
