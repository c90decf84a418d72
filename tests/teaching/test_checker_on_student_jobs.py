import pytest

from simulator import check_combiner
from tests.teaching.student_jobs import CASES

# Each was read against the job's `why`. For the other faulty jobs no cause is expected.
CAUSES = {
    "GROUP_SIZE": "mean temperature|median price|commonest status|centroid moved early",
    "RAW_VALUES": "words counted with len|len in both|pair divided by len|buffered counts with len",
    "OWN_OUTPUT": "combiner counts with len|pair with len as count|low and high from one field",
    "DROPS_RECORDS": "frequent words|skips single values|outliers dropped early|settled accounts vanish",
    "REPEATS_STEP": "pagerank damped twice|sum of squares|sales with tax|mean stored beside count"
    "|pair swapped",
    "DROPS_DETAIL": "text pair rounded",
    "LEAVES_OUT_VALUES": "largest as text|keeps two of top three|top three sorted upwards|second highest"
    "|latest by state",
    "UNLIKE_REDUCER": "warmest from zero|plus after equals|yield inside the loop|equal sales merged",
    "PARTS_DO_NOT_MERGE": "balance never negative|size of net change|credits forgotten|whole kilobytes",
    "CHANGES_KEY": "key relabelled",
}
CAUSE_OF = {name: cause for cause, names in CAUSES.items() for name in names.split("|")}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_verdict_and_its_cause_are_true(case):
    verdict = check_combiner(case.job, "\n".join([*case.lines, ""]))
    assert verdict.ok == case.safe, verdict
    if case.name in CAUSE_OF:
        assert verdict.causes[0].name == CAUSE_OF[case.name], verdict
