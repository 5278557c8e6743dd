"""The steps of a run: DataFrames in, DataFrames out, no I/O."""
