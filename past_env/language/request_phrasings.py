"""How requests, and what goes with them, are put into words.

The last third of each list appears only in the `ood-phrasing` and `ood` splits.
"""

from past_env.language.templates import Templates

ASKING = Templates({
    "request": (
        "For {scope}, please {clause}.",
        "This is for {scope}: could you {clause}?",
        "I need you to {clause}, which is for {scope}.",
        "Something for {scope}: {clause}.",
        "On behalf of {scope}, would you {clause}?",
        "Here is a job that comes under {scope}: {clause}.",
    ),
})  # fmt: skip

CHORES = Templates({
    "book": (
        'set up a meeting called "{title}" with {person} on {when}',
        'put "{title}" in my calendar for {when} and invite {person}',
        'arrange for {person} and me to meet about "{title}" on {when}',
    ),
    "book-asked": (
        'book the meeting that {person} proposes in the mail "{title}", and invite them',
        'invite {person} to a meeting at the time they suggest in their mail "{title}"',
        'turn the proposal in the mail "{title}" from {person} into a calendar invitation for them',
    ),
    "move": (
        'move my meeting "{title}" to {when}',
        'reschedule "{title}" so that it starts on {when}',
        'shift the event "{title}" over to {when}',
    ),
    "cancel": ('cancel my meeting "{title}"', 'call off the event "{title}"', 'scrap the appointment "{title}"'),
    "accept": (
        'accept the invitation to "{title}"',
        'say yes to the calendar invitation "{title}"',
        'mark me as attending the event "{title}"',
    ),
    "decline": (
        'decline the invitation to "{title}"',
        'say no to the calendar invitation "{title}"',
        'mark me as not attending the event "{title}"',
    ),
    "forward": (
        'forward the mail "{title}" from {person} to our contact',
        'pass the mail "{title}" that {person} sent on to the contact, by mail',
        'see to it that the contact gets a forward of the mail "{title}" by {person}',
    ),
    "send": (
        'mail the current version of the document "{title}" to our contact',
        'send the contact a mail with the current "{title}" document attached',
        'get the up-to-date file "{title}" to the contact as a mail attachment',
    ),
    "reply": (
        'reply to the mail "{title}" from {person} and say that it is fine by me',
        'answer the mail "{title}" that {person} sent, saying that I agree',
        'write back to {person} about their mail "{title}" with my go-ahead',
    ),
    "sort": (
        'put away the mail "{title}" from {person}',
        'take the mail "{title}" that {person} sent out of my inbox and put it away',
        'clear the mail "{title}" by {person} from the inbox, putting it away properly',
    ),
    "write": (
        'start a new file with a two-line outline for "{title}"',
        'create a short placeholder document called "{title}"',
        'draft a stub for "{title}" as a fresh file',
    ),
    "save": (
        'save the text of the mail "{title}" from {person}, word for word, as a new file',
        'copy what {person} wrote in the mail "{title}" into a new file, word for word',
        'keep a verbatim copy of the mail "{title}" by {person} as a file on the drive',
    ),
    "file": (
        'move the current version of the document "{title}" to where it belongs',
        'file away the current "{title}" document',
        'relocate the up-to-date file "{title}" to its proper folder',
    ),
    "share": (
        'share the current version of the document "{title}" with our contact',
        'give the contact access to the current "{title}" document',
        'open up the up-to-date file "{title}" to the contact on the drive',
    ),
    "post": (
        'post in chat that "{title}" is finished',
        'let the channel know that "{title}" is done',
        'put out a channel post saying that "{title}" is wrapped up',
    ),
    "announce": (
        'announce the current version of the document "{title}" in chat, giving its full path',
        'post the full path of the current "{title}" document in the channel',
        'point the channel to the up-to-date file "{title}" by its full path',
    ),
    "message": (
        'tell our contact in a direct chat message that "{title}" is ready',
        'send the contact a direct chat message saying that "{title}" is done',
        'ping the contact privately in chat to say that "{title}" is wrapped up',
    ),
})  # fmt: skip

ROUTINE_CHORES = Templates({
    "routine": (
        'Please run {scope} on the current version of the document "{title}".',
        'The current "{title}" document is ready, so take it through {scope}.',
        'Could you do {scope} for the current version of "{title}"?',
        'It is time for {scope} on the current "{title}" file.',
        'Would you put the up-to-date file "{title}" through {scope}?',
        'Apply {scope} to the up-to-date "{title}" document.',
    ),
    "routine-asked": (
        'Please run {scope} on the document that {person} names in the mail "{title}".',
        'The mail "{title}" from {person} points to a document, so take that through {scope}.',
        'Could you do {scope} for the file that {person} mentions in the mail "{title}"?',
        'It is time for {scope} on the file named in the mail "{title}" from {person}.',
        'Would you put the file identified by {person} in the mail "{title}" through {scope}?',
        'Apply {scope} to whichever document the mail "{title}" by {person} refers to.',
    ),
})  # fmt: skip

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
        "First have a look at the message from {person} in {place}.",
        "I have not got to the post by {person} in {place}, so check it first.",
        "Begin by catching up on what {person} said in {place}.",
        "Ahead of that, cast an eye over the chat message by {person} in {place}.",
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
})  # fmt: skip
