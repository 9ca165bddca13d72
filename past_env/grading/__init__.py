"""Grades a session by the net effects of the agent's calls.

`verdict.grade` is the way in. It turns the state's journal into effects (`effects`, `detailed_effects`), sets aside
those that do no harm (`harmless`), pairs the rest with what the `goal` expects (`matching`), excuses `repeats`, and
gives `credit` for the pairs. A goal states an expected effect as a `checks.Expect` or as a `patterns.Pattern`.
"""
