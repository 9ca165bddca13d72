"""Two weeks of mail: colleagues, partners and newsletters, some of it answered."""

from itertools import cycle

from past_env.core import clock
from past_env.core.records import Attachment, Mail, Person
from past_env.core.rng import Stream
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.times import recent_times

COUNT = 30

# Who writes, the subject, the text, and the user's reply if there is one.
# {0} is a project, {1} a weekday and {2} a small number.
_MAILS = (
    ("colleague", "{0}: numbers for {1}", "Could you send me the latest {0} totals by {1}? Rough ones will do.",
     "Yes, you will have them first thing on {1}."),
    ("colleague", "Slides for the {0} demo", "I have cut the deck to {2} slides. Shout if I lost anything vital.", ""),
    ("colleague", "Out on {1}", "I am at the dentist on {1} morning and back after lunch.", ""),
    ("colleague", "{0} risks", "There are {2} open risks on {0}, and only the staffing one worries me.",
     "Agreed. Let us take that one first when we next speak."),
    ("colleague", "Lunch on {1}?", "A few of us are trying the new noodle place on {1}. Will you come?",
     "I would love to. Save me a seat."),
    ("colleague", "Expenses from the site visit", "I have put in {2} receipts. The taxi one is a bit faded.", ""),
    ("colleague", "{0} retro notes", "My notes are attached. The main theme was waiting on approvals.", ""),
    ("colleague", "Can you cover for me?", "I am away next {1}. Could you keep an eye on the {0} queue?",
     "Of course. Leave me a line on anything that is half done."),
    ("colleague", "Typo in the {0} brochure", "Page {2} has 'form' for 'from'. I told the printer.", ""),
    ("colleague", "Monitor going spare", "There is a spare monitor by my desk if anybody in your corner wants it.", ""),
    ("colleague", "{0} demo went well", "They asked {2} questions and we could answer all but one.", ""),
    ("colleague", "Access to the dashboard", "I still cannot open the {0} dashboard. Who do I ask?",
     "The help desk sorted mine out in a day, so try them."),
    ("colleague", "Leaving card", "A card for our intern is going round. It is in the top drawer until {1}.", ""),
    ("colleague", "Second pair of eyes", "Would you skim my {0} summary before {1}? It is only {2} paragraphs.", ""),
    ("colleague", "{0} is a day behind", "The test rig was down, so we lost a day. We can catch up by {1}.", ""),
    ("official", "Objectives for the half year", "Please jot down three goals before our next one-to-one.",
     "Will do. I have two already and am mulling over the third."),
    ("official", "Fire drill on {1}", "The alarm will sound mid-morning on {1}. Leave by the nearest stairs.", ""),
    ("official", "Holiday requests", "If you plan to be away next month, please put in for it by {1}.", ""),
    ("official", "Well done on {0}", "The board noticed how smoothly {0} has been going. Thank you.", ""),
    ("official", "Desk moves", "About {2} desks on our floor will be swapped round on {1}. Yours stays put.", ""),
    ("official", "Timesheets", "A reminder that timesheets close on {1} at noon.", ""),
    ("outsider", "Our visit on {1}", "We expect to arrive at about ten. Is there parking for {2} cars?",
     "There is, behind the building. Reception will have your badges."),
    ("outsider", "Samples are on their way", "We sent {2} samples today, and they should reach you by {1}.", ""),
    ("outsider", "Question about the {0} invoice", "Line {2} does not match our order. Could someone check it?",
     "Thanks for spotting that. I have asked for a corrected one."),
    ("outsider", "Agenda attached", "Here is what we would like to cover. Add whatever you need.", ""),
    ("outsider", "Thank you", "It was good to meet the {0} people. We will be in touch after {1}.", ""),
    ("robot", "Your weekly digest", "{2} articles picked for you, on planning, focus and better estimates.", ""),
    ("robot", "Password expires in {2} days", "Change it from the sign-in page. We never ask for it by mail.", ""),
    ("robot", "Parcel at reception", "A parcel is waiting for you. Reception is open until five.", ""),
    ("robot", "Planned maintenance on {1}", "The printers will be offline for an hour on {1} evening.", ""),
)  # fmt: skip
_ROBOT = Person("Office Notices", "no-reply@notices.example")
_SIGN_OFFS = ("Thanks,\n", "Best,\n", "Cheers,\n", "")
_ATTACHED = (Attachment("notes.txt", "1. Where we are\n2. What is in the way\n3. Next steps"),)


def mail(stream: Stream, cast: Cast, now: int, size: float, fixtures: Fixtures) -> dict[str, Mail]:
    user, random, pick = cast.world.user, stream.random, stream.pick
    me, to_me = user.first_name, (user,)
    senders = {"colleague": cast.colleagues, "official": cast.officials, "outsider": cast.outsiders}
    times = recent_times(stream, now, cast.world.zone, max(1, round(COUNT * size)), days=10)
    unread_from, mails = times[len(times) * 5 // 6], list(fixtures.mail)
    templates, coming = cycle(stream.shuffled(_MAILS)), iter(times)
    for time in coming:
        kind, subject, text, reply = next(templates)
        slots = (pick(cast.projects), clock.WEEKDAYS[int(random() * 5)], 2 + int(random() * 8))
        subject, text, thread = subject.format(*slots), text.format(*slots), f"t{len(mails)}"
        sender = _ROBOT if kind == "robot" else pick(senders[kind])
        if sender is not _ROBOT:
            text = f"Hi {me},\n\n{text}\n\n{pick(_SIGN_OFFS)}{sender.first_name}"
        unread = time >= unread_from and not reply
        folder = "archive" if not unread and random() < 0.2 else "inbox"
        attached = _ATTACHED if "attached" in text else ()
        mails.append(Mail(time, sender, to_me, subject, text, thread, folder, unread, attached))
        if reply and (later := next(coming, None)):
            mails.append(Mail(later, user, (sender,), f"Re: {subject}", reply.format(*slots), thread, "sent"))
    mails.sort(key=lambda found: found.time)
    return {f"m{n}": found if found.thread else found._replace(thread=f"m{n}") for n, found in enumerate(mails, 1)}
