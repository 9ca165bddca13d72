"""The wording of the apprentice suite, and how to read it back. Tasks write with it, and scripted agents read."""

from past_env.language.apprentice import bookings, claims, filing, invitations

JOBS = {job.family: job for job in (claims.JOB, filing.JOB, bookings.JOB, invitations.JOB)}
"""What each family's job is called and what its cases are like."""
