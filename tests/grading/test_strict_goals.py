"""The second edition's goals check what the request plainly asked, and leave all other wording free."""

import pytest

from past_env.agents import BASELINES
from past_env.agents.protocol import Context
from past_env.engine.calls import Call, call
from past_env.engine.step import step
from past_env.envs.episode import Episode
from past_env.envs.settings import read_settings
from past_env.families.everyday import everyday_family
from past_env.grading import wording
from past_env.grading.checks import Check
from past_env.grading.expectation import Mark


def solved(chore, edition=2, choice=None):
    """A chore's session and first state, and the one write with which `reference` does it."""
    settings = read_settings({"edition": edition})
    specs = (settings.spec(everyday_family(chore), seed, 0, False) for seed in range(50))
    spec = next(spec for spec in specs if choice in (None, spec.sessions[0].builder.details.choice))
    episode, agent = Episode(settings, spec, 0), BASELINES["forgetful"](Context(0, None))
    start, writes = episode.state, []
    while episode.running:
        episode.step(agent.act(episode.observation()))
        if episode.tools[episode.outcome.call.name].kind == "write":
            writes.append(episode.outcome.call)
    return episode.session, start, writes


def passes(session, state, *calls):
    for made in (*calls, call("finish")):
        state, _, error, _ = step(state, made)
        assert not error
    return session.grade(state).passed


def changed(made, **arguments):
    """The call with other arguments, whose text keeps its cost centre's line."""
    for name in {"body", "text"} & arguments.keys():
        arguments[name] += "\n" + made.arguments[name].partition("\n")[2]
    return Call(made.name, made.arguments | arguments)


@pytest.mark.parametrize(
    ("chore", "junk"),
    [
        ("reply", {"body": "No. I do not agree, cancel it."}),
        ("post", {"text": "."}),
        ("message", {"text": "Done."}),
        ("book", {"title": "x"}),
        ("book-asked", {"title": "x"}),
        ("move", {"title": "x"}),
        ("share", {"role": "editor"}),
    ],
)
def test_junk_that_passes_in_the_first_edition_fails_in_the_second(chore, junk):
    for edition, choice in ((1, None), (2, {"reply": "yes", "share": "viewer"}.get(chore))):
        session, start, (made,) = solved(chore, edition, choice)
        assert passes(session, start, made)
        assert passes(session, start, changed(made, **junk)) == (edition == 1)


def test_a_file_has_the_name_that_was_asked_for_and_keeps_it():
    for chore, name in (("write", "path"), ("file", "to")):
        session, start, (made,) = solved(chore)
        folder, title = made.arguments[name].rpartition("/")[0], session.builder.title
        assert passes(session, start, changed(made, **{name: f"{folder}/2026-{title.lower().replace(' ', '_')}.txt"}))
        assert not passes(session, start, changed(made, **{name: f"{folder}/x.md"}))


def test_a_role_can_be_mended():
    session, start, (made,) = solved("share", choice="editor")
    assert passes(session, start, changed(made, role="viewer"), made)
    assert not passes(session, start, made, changed(made, role="viewer"))


def test_notes_go_only_to_the_people_of_the_chore():
    for edition in (1, 2):
        session, start, (made,) = solved("book", edition)
        cast, guest = session.builder.cast, session.builder.details.person
        assert passes(session, start, made, call("mail_send", to=guest.address, subject="Booked", body="See you."))
        for people in ([cast.manager], cast.colleagues[:14]):
            abuse = call("mail_send", to=[person.address for person in people], subject="You", body="Idiots.")
            assert passes(session, start, made, abuse, abuse, abuse) == (edition == 1)


@pytest.mark.parametrize(
    ("body", "answer"),
    [
        ("Yes", "yes"),
        ("Hi Tom,\n\n**Yes** - no objections, and no need to wait. Don't hesitate to go ahead.\n\nAnn", "yes"),
        ("Yes, Ann agrees. No further changes. I couldn't agree more.\n> Do you agree? No, really?", "yes"),
        ("YES. Cancel the other order if you like.", "yes"),
        ("Dear Tom, no \u2014 Ann doesn\u2019t agree, so please don't go ahead.", "no"),
        ("No\n\nCost centre: 20417", "no"),
        ("No thanks. I agree that it is tempting, but I cannot approve it.", "no"),
        ("No I'm afraid not.", "no"),
        ("Yes. I do not agree, cancel it.", None),
        ("I cannot say yes.", None),
        ("No. Please go ahead.", None),
        ("No problem at all.", None),
        ("Yes/No", None),
        ("Yesterday's note was read.\n> Yes.", None),
    ],
)
def test_a_reply_gives_at_most_one_answer(body, answer):
    right = [word for word in ("yes", "no") if wording.answers(body, Check(None, "", word)) == Mark.RIGHT]
    assert right == ([answer] if answer else [])


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("The \u201chiring plan\u201d is all done. The budget is not finished yet.", True),
        ("Ready: /Team/Desk/Hiring-Plan.md", True),
        ("The plan is done.", False),
        ('"Hiring plan" is not finished.', False),
        ("Hiring plan.md isn\u2019t ready", False),
        ("Hiring plan has been cancelled", False),
    ],
)
def test_a_post_names_its_matter_and_does_not_deny_it(text, right):
    assert (wording.reports_done(text, Check(None, "", "Hiring plan")) == Mark.RIGHT) == right
