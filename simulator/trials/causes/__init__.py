"""Why a trial failed. Each cause has an experiment, and goes by its name in `teaching.checker.Cause`."""
