"""The apprentice suite as arrays: `PastBench-Apprentice-Numeric-v0` and its native vector env.

`Batch` plays any number of chains at once, by the rules of the suite's one generator. The single env is a batch of one.
"""
