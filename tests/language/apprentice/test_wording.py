"""The wording of the apprentice suite."""

import pytest

from past_env.families.apprentice.policy import ORDERED, SIZES
from past_env.language.apprentice import JOBS
from past_env.language.apprentice.attributes import read_phrases
from past_env.language.apprentice.bookings import offers_named


def all_phrases(attribute, value, unseen):
    return {attribute.phrase(value, tenth / 10, unseen) for tenth in range(10)}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_the_attributes_are_those_of_the_generator(job):
    assert [len(attribute.values) for attribute in job.attributes] == SIZES.tolist()
    assert tuple(place for place, attribute in enumerate(job.attributes) if attribute.scale) == ORDERED
    assert len({attribute.name for attribute in job.attributes}) == len(SIZES)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_every_phrase_has_one_meaning_and_held_out_ones_are_new(job):
    for place, attribute in enumerate(job.attributes):
        for value in range(len(attribute.phrasings)):
            seen, unseen = all_phrases(attribute, value, False), all_phrases(attribute, value, True)
            assert len(seen) >= 3
            assert not seen & unseen
            for phrase in seen | unseen:
                assert read_phrases(job.attributes, phrase) == {place: value}, phrase


@pytest.mark.parametrize("unseen", [False, True])
def test_the_longest_invitation_is_not_clipped_by_the_calendar(unseen):
    longest = {
        place: max((phrase for value in range(len(a.values)) for phrase in all_phrases(a, value, unseen)), key=len)
        for place, a in enumerate(JOBS["invitations"].attributes)
        if a.phrasings
    }
    assert len(", ".join(["Spruce room", longest.pop(1), longest.pop(6)])) <= 60
    assert len(", ".join(longest.values())) <= 160


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        ("Offer 2", {1}),
        ("3", {2}),
        ("Please book **offer #4** (train, 09:20, €245).", {3}),
        ("Option 1, 2 hours by coach.", {0}),
        ("Trip 1004: Offer 5. It is the best of the 6 offers.", {4}),
        ("Offer 4, the earliest option (9:45)", {3}),
        ("Offer 4 is the best offer: 5 points.", {3}),
        ("Offer 4. It is the quickest option. 2 others take longer.", {3}),
        ("Offer 4, the only option (2 hours)", {3}),
        ("Offer 2 stops once, but is the cheapest.", {1}),
        ("Offer 2 changes in Basel.", {1}),
        ("Offer 1or2", {0, 1}),
        ("Offer no. 4", {3}),
        ("offer number 4", {3}),
        ("Offer 4: 09:45, by train", {3}),
        ("Offer 4 & 1", {3, 0}),
        ("Offer 4, or maybe 1?", {3, 0}),
        ("Offer #4; #1", {3, 0}),
        ("Offer 1 or 2", {0, 1}),
        ("Offers 1, 2, 3.", {0, 1, 2}),
        ("Offer 1, or else offer 6", {0, 5}),
        ("Offer 12", set()),
        ("The cheapest", set()),
    ],
)
def test_the_offers_that_a_reply_names(reply, named):
    assert offers_named(reply) == named
