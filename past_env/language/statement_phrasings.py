"""How rules and routines are put into words: a frame that gives the stance, around a clause.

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
})  # fmt: skip

RULES = Templates({
    "length": (
        "meetings for {scope} last {minutes} minutes",
        "we book {minutes} minutes for any meeting for {scope}",
        "the slot for a meeting for {scope} is {minutes} minutes long",
        "calendar events for {scope} end {minutes} minutes after they start",
        "{minutes} minutes is the duration of each meeting for {scope}",
        "get-togethers for {scope} run to exactly {minutes} minutes",
    ),
    "room": (
        "meetings for {scope} take place in the {value} room",
        "we book the {value} room for any meeting for {scope}",
        "the location of meetings for {scope} is the {value} room",
        "calendar events for {scope} are held in the {value} room",
        "the {value} room is the venue whenever there is a meeting for {scope}",
        "get-togethers for {scope} convene in the {value} room",
    ),
    "reminder": (
        "meetings for {scope} get a reminder {minutes} minutes ahead",
        "we set a {minutes}-minute reminder on any meeting for {scope}",
        "the reminder on meetings for {scope} goes off {minutes} minutes before the start",
        "calendar events for {scope} carry a reminder of {minutes} minutes",
        "an alert {minutes} minutes in advance belongs on each meeting for {scope}",
        "get-togethers for {scope} come with a calendar alert {minutes} minutes early",
    ),
    "contact": (
        "our contact for {scope} is {value}",
        "{value} is the contact for {scope}",
        "the person who acts as contact for {scope} is {value}",
        "whatever is meant for the contact for {scope} goes to {value}",
        "the role of contact for {scope} is held by {value}",
        "{value} serves as point of contact for {scope}",
    ),
    # Each says that there is one such person. Otherwise a change could be read as adding a second.
    "copy": (
        "the one colleague to be copied on mail and added to meetings for {scope} is {value}",
        "we put {value}, and no other extra person, in cc on mail and on meeting invitations for {scope}",
        "the only standing cc on mail and extra invitee to meetings for {scope} is {value}",
        "any mail we send or meeting we book for {scope} has {value} as its single extra recipient",
        "{value} alone gets a cc of each outgoing mail and an extra seat in each meeting for {scope}",
        "exactly one person, namely {value}, is copied on outgoing mail and added to invitations for {scope}",
    ),
    "code": (
        "the cost centre for {scope} is {value}",
        "work for {scope} is charged to cost centre {value}",
        "we quote cost centre {value} for {scope}",
        "{value} is the cost centre code for {scope}",
        "spending for {scope} is booked against cost centre {value}",
        "cost centre {value} picks up the bill for {scope}",
    ),
    "folder": (
        "files for {scope} are kept in {value}",
        "we save documents for {scope} in {value}",
        "the drive folder for {scope} is {value}",
        "any new file for {scope} goes into {value}",
        "{value} is the home on the drive of documents for {scope}",
        "documents for {scope} live under {value}",
    ),
    "channel": (
        "posts for {scope} go to {value}",
        "we announce news for {scope} in {value}",
        "the chat channel for {scope} is {value}",
        "anything we post for {scope} belongs in {value}",
        "{value} is the channel that carries announcements for {scope}",
        "chat announcements for {scope} appear in {value}",
    ),
    "label": (
        "mail for {scope} gets the label {value} when it is put away",
        "we label mail for {scope} as {value} when we put it away",
        "the label for put-away mail for {scope} is {value}",
        "any mail for {scope} that we put away is labelled {value}",
        "{value} is the tag to attach when putting away mail for {scope}",
        "putting away mail for {scope} includes tagging it {value}",
    ),
    "mailbox": (
        "mail for {scope} is put away in the mail folder {value}",
        "we move mail for {scope} to the {value} folder when we put it away",
        "the mail folder for {scope} is the one called {value}",
        "any mail for {scope} that we put away goes to the folder {value}",
        "the {value} folder of the mailbox is the resting place of mail for {scope}",
        "putting away mail for {scope} means shifting it into the {value} folder",
    ),
})  # fmt: skip

PASSING_STANCES = Templates({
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
})  # fmt: skip

CHOICES = Templates({
    "length": ("make it {minutes} minutes long", "book {minutes} minutes for it", "let it run for {minutes} minutes"),
    "room": ("hold it in the {value} room", "book the {value} room for it", "give the {value} room as its venue"),
    "reminder": (
        "set its reminder to {minutes} minutes",
        "have its reminder go off {minutes} minutes ahead",
        "arrange for its alert to come {minutes} minutes early",
    ),
    "contact": ("use {value} as the contact", "treat {value} as the contact", "take the contact to be {value}"),
    "copy": (
        "make {value} the one colleague who is copied in",
        "have {value} as the only extra person on it",
        "loop in {value} and no other extra",
    ),
    "code": ("use cost centre {value}", "charge it to cost centre {value}", "book it against cost centre {value}"),
    "folder": ("put the file in {value}", "use the drive folder {value}", "let the file live under {value}"),
    "channel": ("use the channel {value}", "put the post in {value}", "let the post appear in {value}"),
    "label": ("label it {value}", "give it the label {value}", "tag it {value}"),
    "mailbox": ("use the mail folder {value}", "move the mail to the {value} folder", "shift it into {value}"),
})  # fmt: skip

ROUTINES = Templates({
    "routine": (
        "{scope} for a document is to {steps}",
        "a document goes through {scope} in this order: {steps}",
        "running {scope} on a document means that you {steps}",
    ),
    "replace": (
        "in {scope}, {kind} is replaced, at the same point, by this step: {step}",
        "where {scope} had {kind}, you instead {step}",
        "{scope} swaps {kind} for a step in which you {step}",
    ),
    "drop": ("{scope} no longer includes {kind}", "we leave {kind} out of {scope}", "{kind} is struck from {scope}"),
    "first": (
        "{kind} moves to the very start of {scope}",
        "we do {kind} before all the other steps of {scope}",
        "{kind} jumps to the head of {scope}",
    ),
    "last": (
        "{kind} moves to the very end of {scope}",
        "we do {kind} after all the other steps of {scope}",
        "{kind} drops back to the tail of {scope}",
    ),
})  # fmt: skip

STEPS = Templates({
    "file": ("move it to {value}", "file it in the folder {value}", "relocate it to {value}"),
    "share": ("share it with {value}", "give {value} access to it", "open it up to {value} on the drive"),
    "send": (
        "mail it to {value} as an attachment",
        "attach it to a mail to {value}",
        "send {value} a mail with it attached",
    ),
    "post": (
        "post in {value} that it is ready",
        "announce it in the channel {value}",
        "put word of it in the channel {value}",
    ),
    "message": (
        "tell {value} about it in a direct chat message",
        "send {value} a direct chat message that it is ready",
        "ping {value} privately in chat about it",
    ),
})  # fmt: skip

STEP_NAMES = {
    "file": "the move to a folder",
    "share": "the sharing of the file",
    "send": "the mail with the attachment",
    "post": "the channel post",
    "message": "the direct chat message",
}
