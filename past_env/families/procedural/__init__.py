"""Families in which what carries over is a way of doing something.

In a routine, a wrong order, a skipped step or a wrong tool fails.
"""

from past_env.families.procedural.documented_routine import documented_routine
from past_env.families.procedural.failure_to_rule import failure_to_rule
from past_env.families.procedural.incident_routine import incident_routine
from past_env.families.procedural.observed_routine import observed_routine
from past_env.families.procedural.onboarding_routine import onboarding_routine
from past_env.families.procedural.opaque_routine import opaque_routine
from past_env.families.procedural.report_routine import report_routine
from past_env.families.procedural.rule_induction import rule_induction

WRITERS = (
    report_routine,
    incident_routine,
    onboarding_routine,
    documented_routine,
    opaque_routine,
    observed_routine,
    rule_induction,
    failure_to_rule,
)
