"""The frames that give a statement its stance, and its condition if it has one.

The last third of each list appears only in the `ood-phrasing` and `ood` splits.
"""

from past_env.language.templates import Templates

STANCES = Templates({
    "standing": (
        "As a rule, {clause}.",
        "For future reference, {clause}.",
        "Keep in mind that {clause}.",
        "The way we do things here, {clause}.",
        "You will need this again: {clause}.",
        "It is settled practice that {clause}.",
    ),
    "change": (
        "The policy has changed, and from today {clause}.",
        "It has been decided that from now on {clause}.",
        "With immediate effect, and in place of the old way on this point, {clause}.",
        "We have signed off a change, so going forward {clause}.",
        "What applied on this one point is withdrawn, and henceforth {clause}.",
        "Starting now and for good, {clause}.",
    ),
    "correction": (
        "I got something wrong the other day: in fact {clause}.",
        "One correction to what I told you before: {clause}.",
        "I misspoke last time, and the truth is that {clause}.",
        "I have checked what I said earlier and it was wrong, because {clause}.",
        "My earlier information was mistaken, since actually {clause}.",
        "Let me put right a slip of mine: {clause}.",
    ),
    "narrow": (
        "The other teams carry on as before, but from now on {clause}.",
        "We have approved one lasting exception to the general policy: {clause}.",
        "One team is changing over for good, and only that one: {clause}.",
        "From today {clause}, while nothing changes for anyone else.",
        "A permanent carve-out has been agreed, under which {clause}.",
        "Henceforth {clause}, with the remaining teams unaffected.",
    ),
    "temporary": (
        "Until {until}, and no longer, {clause}.",
        "As a temporary measure that ends on {until}, {clause}.",
        "From today through {until}, {clause}, and then we go back to normal.",
        "We have approved an exception that expires on {until}: {clause}.",
        "For a limited spell, the last day of which is {until}, {clause}.",
        "The usual practice resumes after {until}, but in the meantime {clause}.",
    ),
    "rumour": (
        "I heard in the kitchen that from now on {clause}, but nobody has confirmed it.",
        "Someone was saying that the policy has changed and {clause}, though they may have it wrong.",
        "There is a rumour that going forward {clause}.",
        "It has not been decided, but there is talk that from today {clause}.",
        "Word in the corridor, for what little it is worth, is that henceforth {clause}.",
        "A friend of a friend reckons that starting now {clause}, which I could not verify.",
    ),
    "quote": (
        "An old checklist that I dug up says that {clause}.",
        "According to my notes from a couple of months ago, {clause}.",
        "The printout by my desk, which is getting on a bit, says that {clause}.",
        "I have it from a mail sent months back that {clause}.",
        "Going by a handout from way back, {clause}.",
        "A dusty page of the wiki has it that {clause}.",
    ),
    "wish": (
        "Please remember how I like things done: {clause}.",
        "Make a note of this preference of mine: {clause}.",
        "I want you to remember, for next time too, that {clause}.",
        "My standing wish, which I would rather not repeat, is that {clause}.",
        "Commit this liking of mine to memory: {clause}.",
        "Never forget that, by my own preference, {clause}.",
    ),
    "aside": (
        "Oh, and {clause}, as ever.",
        "It came up at lunch that {clause}, which is quite right.",
        "By the way, {clause}, and that has always suited me.",
        "I had to explain to a new colleague yet again that {clause}.",
        "Incidentally, {clause}, and long may it stay that way.",
        "Funny how few people realise that {clause}.",
    ),
    "decision": (
        "The go-ahead meeting decided that {clause}.",
        "It is agreed and final that {clause}.",
        "We took the decision today that {clause}.",
        "The outcome of the review is that {clause}.",
        "The steering group has ruled that {clause}.",
        "After some debate we resolved that {clause}.",
    ),
    "handoff": (
        "There has been a handover, so from today {clause}.",
        "The work has changed hands, and now {clause}.",
        "Following this week's handover, {clause}.",
        "Ownership has moved on, which means that {clause}.",
        "The baton has been passed, and as of now {clause}.",
        "With a new owner in charge, {clause}.",
    ),
    "retraction": (
        "Sorry, I got one thing wrong above: in fact {clause}.",
        "Wait, I slipped just now, and really {clause}.",
        "On rereading this I see a mistake, because actually {clause}.",
        "Correction to what I wrote above: {clause}.",
        "Scratch one detail of that, since in truth {clause}.",
        "I muddled something a moment ago, so to be clear, {clause}.",
    ),
    "rebuke": (
        "You have left something out, today and for every time to come: {clause}.",
        "Put it right now and in future, because {clause}.",
        "What you missed, and must never miss again, is that {clause}.",
        "Finish the job, and remember next time that {clause}.",
        "It falls short, seeing that as a matter of course {clause}.",
        "Make good the gap, and learn from it that {clause}.",
    ),
    "today": (
        "For this document only, and not in future, {clause}.",
        "Just for today, {clause}.",
        "This one time, and never again, {clause}.",
        "It is no precedent, but for this document {clause}.",
        "Purely for the job in hand, {clause}.",
        "Only where today's document is concerned, {clause}.",
    ),
    "default": (
        "Where nothing else has been agreed, {clause}.",
        "By default, unless it has been set up otherwise, {clause}.",
        "Failing any other arrangement, {clause}.",
        "The fallback, which any other arrangement overrides, is that {clause}.",
        "In the absence of anything more specific, {clause}.",
        "Any other agreement prevails, but short of one {clause}.",
    ),
    "proposal": (
        "One suggestion, which was not taken up, was that {clause}.",
        "It was proposed that {clause}, but that was turned down.",
        "We toyed with the idea that {clause}, and dropped it.",
        "A motion that {clause} did not pass.",
        "Somebody floated a plan under which {clause}, to no avail.",
        "The meeting rejected the notion that {clause}.",
    ),
    "theirs": (
        "Speaking only for my own work, {clause}.",
        "You will have your own way, but in mine {clause}.",
        "My own habit, which binds nobody else, is that {clause}.",
        "At my desk, though I doubt it is so at yours, {clause}.",
        "Purely as a quirk of mine that you need not share, {clause}.",
        "In my little corner, and nowhere else, {clause}.",
    ),
    "anecdote": (
        "Once, during the office move, we made do with a stopgap whereby {clause}.",
        "A one-off from last winter, not to be repeated, had it that {clause}.",
        "For a single audit we pretended that {clause}.",
        "On the day of the outage, and only then, we acted as if {clause}.",
        "An abandoned experiment supposed that {clause}.",
        "For one unusual client, long gone, we made believe that {clause}.",
    ),
})  # fmt: skip

CHOICE_STANCES = Templates({
    "given": (
        "Please {clause}.",
        "You can {clause}.",
        "Be sure to {clause}.",
        "I would like you to {clause}.",
        "Kindly {clause}.",
        "See that you {clause}.",
    ),
    "once": (
        "Just this once, {clause}.",
        "For this one only, {clause}.",
        "As a one-off, {clause}.",
        "Today is an exception, so {clause}.",
        "On this occasion alone, {clause}.",
        "Without making a habit of it, {clause}.",
    ),
    "example": (
        "In a case that was {case}, I chose to {clause}.",
        "One earlier case was {case}, and the right thing was to {clause}.",
        "When a case came in that was {case}, my decision was to {clause}.",
        "For the case that was {case}, we went on to {clause}.",
        "Faced with a case that was {case}, I opted to {clause}.",
        "A past case, {case}, called on us to {clause}.",
    ),
})  # fmt: skip

CONDITIONS = Templates({
    "case": (
        "when a case is {case}, {clause}",
        "in cases that are {case}, and no others, {clause}",
        "provided that the case is {case}, {clause}",
    ),
    "always": ("in every case, {clause}", "whatever the case, {clause}", "come what may, {clause}"),
    "party": (
        "when the mail or meeting in hand is from or with {party}, {clause}",
        "in dealings with {party}, and nobody else, {clause}",
        "provided that the other party is {party}, {clause}",
    ),
})  # fmt: skip
