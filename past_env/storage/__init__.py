"""Run, study and play folders on disk."""
