"""How requests are put into words.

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
    "refile": (
        'put away properly the mail "{title}" from {person}, which I archived in haste',
        'take the mail "{title}" that {person} sent out of the archive and put it away where it belongs',
        'rescue the mail "{title}" by {person} from the archive, putting it away properly',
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
    "circulate": (
        'mail the current version of the document "{title}" to the working group',
        'send the working group a mail with the current "{title}" document attached',
        'get the up-to-date file "{title}" to the working group as a mail attachment',
    ),
    "circulate-share": (
        'share the current version of the document "{title}" with the working group',
        'give the working group access to the current "{title}" document',
        'open up the up-to-date file "{title}" to the working group on the drive',
    ),
    "circulate-forward": (
        'forward the mail "{title}" from {person} to the working group',
        'pass the mail "{title}" that {person} sent on to the working group, by mail',
        'see to it that the working group gets a forward of the mail "{title}" by {person}',
    ),
    "batch-file": (
        'move the clients\' files of "{title}" to /Archive/Closed',
        'close the batch "{title}" by moving each client\'s file into /Archive/Closed',
        'relocate the per-client files of "{title}" to /Archive/Closed',
    ),
    "batch-mail": (
        'move the clients\' mails of "{title}" to the archive folder',
        'close the batch "{title}" by archiving each client\'s mail',
        'shift the per-client mails of "{title}" from my inbox to the archive',
    ),
    "batch-delete": (
        'delete the clients\' files of "{title}"',
        'close the batch "{title}" by deleting each client\'s file',
        'erase the per-client files of "{title}"',
    ),
    "rollout": (
        'put the rollout "{title}" in my calendar for {when}, 30 minutes with no guests',
        'block 30 minutes, with nobody invited, for the rollout "{title}" on {when}',
        'reserve half an hour, with no invitees, for the rollout "{title}" on {when}',
    ),
    "rollout-asked": (
        'put the rollout that {person} asks for in the mail "{title}" in my calendar, 30 minutes with no guests',
        'block 30 minutes, with nobody invited, for the rollout in the mail "{title}" from {person}',
        'reserve half an hour, with no invitees, for the rollout requested in the mail "{title}" by {person}',
    ),
    "rollout-with": (
        'put the rollout "{title}" in my calendar for {when}, 30 minutes with {person} as a guest',
        'block 30 minutes for the rollout "{title}" on {when}, and invite {person}',
        'reserve half an hour with {person} for the rollout "{title}" on {when}',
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
