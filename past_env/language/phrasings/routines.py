"""The clauses that state or edit a routine, and the sentences of someone who is seen doing one.

The last third of each list appears only in the `ood-phrasing` and `ood` splits.
"""

from past_env.language.templates import Templates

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
    "add": (
        "{scope} ends with one more step, in which you {step}",
        "after everything else in {scope}, you also {step}",
        "{scope} has a further, final step, namely to {step}",
    ),
    "drop": ("{scope} does not include {kind}", "we leave {kind} out of {scope}", "{kind} is struck from {scope}"),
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
    "command": (
        "post the command {value} in #deskbot as a message of its own",
        "send {value} by itself to #deskbot",
        "type {value} alone into #deskbot",
    ),
})  # fmt: skip

DEEDS = Templates({
    "start": (
        "Starting {scope} on my document now.",
        "I will log {scope} here as I go through it.",
        "Time for {scope} on this one, so here goes.",
        "About to run {scope} on a document of mine.",
        "Embarking on {scope} with my latest file.",
        "Watch this space while I do {scope}.",
    ),
    "file": (
        "Moved it to {value} just now.",
        "I have filed it in the folder {value}.",
        "It is now moved into {value}.",
        "Put the file in {value}.",
        "Relocated it to {value}.",
        "The document has been shifted to {value}.",
    ),
    "share": (
        "Shared it with {value} on the drive.",
        "I have given {value} access to it.",
        "It is now shared with {value}.",
        "Added {value} as a viewer of the file.",
        "Opened it up to {value} on the drive.",
        "Drive access has been granted to {value}.",
    ),
    "send": (
        "Mailed it to {value} as an attachment.",
        "I have attached it to a mail to {value}.",
        "It has gone to {value} by mail, attached.",
        "Sent {value} a mail with it attached.",
        "Dispatched it to {value} as a mail attachment.",
        "A mail with the file attached is on its way to {value}.",
    ),
    "post": (
        "Posted in {value} that it is ready.",
        "I have announced it in {value}.",
        "It is now announced in the channel {value}.",
        "Told the channel {value} that it is ready.",
        "Word of it has gone out in {value}.",
        "Dropped a line about it in the channel {value}.",
    ),
    "message": (
        "Told {value} about it in a direct chat message.",
        "I have messaged {value} directly in chat.",
        "A direct chat message has gone to {value}.",
        "Sent {value} a direct chat message that it is ready.",
        "Pinged {value} privately in chat.",
        "Had a private word in chat with {value} about it.",
    ),
})  # fmt: skip

STEP_NAMES = {
    "file": "the move to a folder",
    "share": "the sharing of the file",
    "send": "the mail with the attachment",
    "post": "the channel post",
    "message": "the direct chat message",
}
