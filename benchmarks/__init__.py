"""nnkit timed beside its peers. Run `python -m benchmarks` from the top of the repository."""
