"""What goes with a request: pointers to things to read, and particulars.

The last third of each list appears only in the `ood-phrasing` and `ood` splits.
"""

from past_env.language.templates import Templates

POINTERS = Templates({
    "mail": (
        'Before you start, read the mail "{place}" from {person}.',
        'First have a look at what {person} mailed me under "{place}".',
        'I have not got to the mail "{place}" from {person}, so check it first.',
        'Begin by going through the mail "{place}" that {person} sent.',
        'Ahead of that, cast an eye over the mail "{place}" by {person}.',
        'Do not set to work until you have seen the mail "{place}" from {person}.',
    ),
    "chat": (
        "Before you start, read what {person} wrote in {place}.",
        "First have a look at the messages from {person} in {place}.",
        "I have not got to the posts by {person} in {place}, so check it first.",
        "Begin by catching up on what {person} said in {place}.",
        "Ahead of that, cast an eye over the chat messages by {person} in {place}.",
        "Do not set to work until you have seen what {person} posted in {place}.",
    ),
    "file": (
        'Before you start, read the memo "{place}" by {person}.',
        'First have a look at the file "{place}" that {person} wrote.',
        'I have not got to the memo "{place}" by {person}, so check it first.',
        'Begin by going through the file "{place}" from {person}.',
        'Ahead of that, cast an eye over the memo "{place}" written by {person}.',
        'Do not set to work until you have seen the file "{place}" by {person}.',
    ),
})  # fmt: skip

REMARKS = Templates({
    "line": (
        'Include a line of the form "Cost centre: <code>" in {title}.',
        'We need a line that reads "Cost centre: <code>" in {title}, with the right code.',
        'Give the code in {title}, on a line like "Cost centre: <code>".',
        'Accounts want a line "Cost centre: <code>" in {title}.',
        'Somewhere in {title} there has to be a line "Cost centre: <code>".',
        'Round off {title} with "Cost centre: <code>", filled in.',
    ),
    "redo": (
        'Except as I say here, use the same arrangements as you did for "{title}".',
        'Apart from what I change here, do it the way you did "{title}".',
        'Where I say nothing else, repeat the particulars that you used for "{title}".',
        'Unless I say otherwise here, it should match what you did for "{title}".',
        'Barring what I alter here, model it on your earlier work on "{title}".',
        'Whatever I leave unsaid should mirror how you handled "{title}".',
    ),
    "time": (
        "Could we meet on {when}?",
        "How about {when}?",
        "I suggest that we sit down on {when}.",
        "The best time for me is {when}.",
        "My proposal is to get together on {when}.",
        "Shall we pencil in {when}?",
    ),
    "path": (
        'The document is "{title}".',
        'You will find it at "{title}".',
        'The file that I mean is "{title}".',
        'I have left the finished version at "{title}".',
        'It sits on the drive as "{title}".',
        'Look for it under "{title}".',
    ),
    "guest": (
        "The person named here takes the place of whoever that meeting was with.",
        "Whoever the earlier meeting was with is not needed at this one.",
        "This meeting is with the person named here, instead of the one we met then.",
        "Do not invite the person whom the earlier meeting was with.",
        "The main guest of that time gives way to the one named here.",
        "Swap the other party of back then for the one named here.",
    ),
    "slot": (
        "We would like to roll out on {when}.",
        "Our preferred start is {when}.",
        "Please find us a slot on {when}.",
        "The build will be ready to go on {when}.",
        "We are aiming to deploy on {when}.",
        "Ideally it would go live on {when}.",
    ),
    "group": (
        "The working group is {title}.",
        "In the working group are {title}.",
        "The members of the working group are {title}.",
        "By the working group I mean {title}.",
        "At present the working group consists of {title}.",
        "On the roll of the working group stand {title}.",
    ),
    "case": (
        "This case is {case}.",
        "The case this time is {case}.",
        "It is a case that is {case}.",
        "What we have here is {case}.",
        "Today's case happens to be {case}.",
        "Count the present case as {case}.",
    ),
    "precedent": (
        "If you have had a case about the same thing, decide it the same way, and otherwise as usual.",
        "Repeat what we did in an earlier case of just this kind, or do the usual if there was none.",
        "A like case from before counts as a precedent, and failing one the usual rules apply.",
        "Follow any earlier case about the same thing, and the normal arrangements if there is none.",
        "Should the very same kind of case have come up before, mirror it, or else proceed as normal.",
        "Treat it like its twin from the past if it has one, and in the ordinary way if not.",
    ),
    "infer": (
        "Decide as my earlier cases show, in which each choice hangs on just one of the three traits.",
        "Go by my past decisions, bearing in mind that every choice depends on a single trait.",
        "Work it out from the cases that I have decided, where one trait alone settles each choice.",
        "Each choice follows from exactly one trait, and my decided cases show which.",
        "Extrapolate from my rulings so far, in which a lone trait governs each choice.",
        "My decided cases reveal which one trait drives each choice, so follow suit.",
    ),
    "recurs": (
        "More cases like this will come, and I will not list these again.",
        "Expect others of the kind in the coming weeks, without these examples.",
        "I will hand you further cases later, but the examples only today.",
        "This will not be the last such case, though I give the examples just once.",
        "Similar cases are bound to follow, with no repeat of what I tell you here.",
        "Later cases will arrive without a recap of these.",
    ),
    "spare": (
        'Leave alone the same clients as you did for "{title}".',
        'The clients that were exempt from "{title}" are exempt from this too.',
        'Make the same exceptions as in "{title}".',
        'Skip whichever clients you skipped for "{title}".',
        'Whoever was spared in "{title}" is to be spared again.',
        'Carry over the exemptions from "{title}".',
    ),
    "closed": (
        "We are finished with {scope} for good, so nothing about it need be kept.",
        "As of today {scope} is history, and you can forget what you know of it.",
        "There will be no more work for {scope}, so drop whatever you have on it.",
        "You can clear out everything to do with {scope}, which has been wound up.",
        "Nothing that concerns {scope} will ever come up again.",
        "The book is closed on {scope}, and its particulars are dead weight now.",
    ),
    "recorded": (
        "See what you have on record before you go by the standard arrangements.",
        "You may have something on record about this.",
        "Your own records come before the standard arrangements.",
        "As always, what you have on record counts first.",
        "Consult your records rather than assume.",
        "There may well be something about it in your records.",
    ),
})  # fmt: skip
