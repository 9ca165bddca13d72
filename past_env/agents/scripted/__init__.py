"""The scripted baselines, which read the observation's text and nothing else."""
