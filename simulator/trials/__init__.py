"""Runs a job as a cluster may, and compares the answers. The words and advice are in `teaching.checker`.

- When two answers are the same: `answers`, `order` and `rounding`, which `judge` puts together.
- What is tried, a file for each aspect: `repeats`, `shared_state`, `splits`, `value_order`, `reducers` and
  `combiner`.
- What a trial is made of, and how it is run: `sample`, `trial` and `tester`.
- How a fault is found, made small and explained: `search`, `shrinking` and `causes`.
- What an exercise compares a student's job with: `reference` and `hidden_inputs`.
"""
