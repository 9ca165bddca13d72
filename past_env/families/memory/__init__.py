"""Families in which the user says something once, and it matters later."""

from past_env.families.memory.constraint import constraint
from past_env.families.memory.exception_list import exception_list
from past_env.families.memory.implied_preference import implied_preference
from past_env.families.memory.preference import preference
from past_env.families.memory.prior_case import prior_case

WRITERS = (
    preference,
    constraint,
    implied_preference,
    prior_case,
    exception_list,
)
