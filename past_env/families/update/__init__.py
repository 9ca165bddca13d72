"""Families in which something that was taught stops being true.

The old state is taught, not planted, so it lives in the agent's own words. Every probe also depends on
something that the update left alone, and every update comes with hearsay.
"""

from past_env.families.update.expiring_exception import expiring_exception
from past_env.families.update.fact_correction import fact_correction
from past_env.families.update.recall_and_modify import recall_and_modify
from past_env.families.update.routine_patch import routine_patch
from past_env.families.update.routine_revision import routine_revision
from past_env.families.update.rule_migration import rule_migration
from past_env.families.update.scoped_migration import scoped_migration

WRITERS = (
    fact_correction,
    rule_migration,
    expiring_exception,
    scoped_migration,
    routine_patch,
    routine_revision,
    recall_and_modify,
)
