"""Families in which the answer is already in a noisy store.

A probe gives no hint to look, and its workspace offers a plausible default that is wrong. Teaching is about
other records.
"""

from past_env.families.information.change_freeze import change_freeze
from past_env.families.information.exception_desk import exception_desk
from past_env.families.information.handoff import handoff
from past_env.families.information.release_decision import release_decision
from past_env.families.information.review_routing import review_routing
from past_env.families.information.waiver import waiver

WRITERS = (
    release_decision,
    exception_desk,
    handoff,
    waiver,
    change_freeze,
    review_routing,
)
