"""Planning and reflection, graded by state. Each file has a family's phrasings, its chain, and its solver.

The scripted baselines do a chore through its solver, which is given observations only, and never the chain's draws.
"""
