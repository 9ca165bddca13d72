"""The clauses that state a rule or a choice, and the sentences that state a freeze.

The last third of each list appears only in the `ood-phrasing` and `ood` splits.
"""

from past_env.language.templates import Templates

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
    "barred": (
        "{value} must never be sent or given anything for {scope}, so leave them out of any group without asking",
        "we quietly drop {value} from any group that gets material for {scope}, which they may not see",
        "nothing for {scope} may reach {value}, even if I name a group that they are in",
    ),
    "exempt": (
        "batch jobs for {scope} leave alone the clients {value}",
        "whatever belongs to {value} stays untouched when a batch is closed for {scope}",
        "closing a batch for {scope} passes over {value}",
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
    "barred": ("leave out {value}", "keep it from {value}", "see that it does not reach {value}"),
    "exempt": (
        "leave those of {value} where they are",
        "make an exception of the clients {value}, and do not touch theirs",
        "pass over whatever belongs to {value}",
    ),
})  # fmt: skip

_LATER = "a rollout asked for in that window is booked to start just as it ends, at any hour, clash or not."

FREEZES = Templates({
    "freeze": (
        "Freeze from {start} until {when}, {zone} time, with {scope} exempt: " + _LATER,
        "Rollouts but those for {scope} are frozen between {start} and {when}, {zone} time, so " + _LATER,
        "A change freeze that spares only {scope} runs from {start} to {when} in {zone}, and " + _LATER,
        "Except for {scope}, no rollout may start from {start} until {when} ({zone}), so " + _LATER,
        "By the clock in {zone}, {start} to {when} is closed to rollouts other than for {scope}: " + _LATER,
        "Only {scope} escapes the embargo of {start} to {when}, {zone} time, and " + _LATER,
    ),
})  # fmt: skip
