"""The chores that take a document through a routine, and the call for each kind of step."""

from past_env.engine.calls import Call, call
from past_env.language.chores.kinds import ChoreKind, Draft
from past_env.language.meanings import Step
from past_env.language.vocabulary import BOT


def step_call(step: Step, draft: Draft) -> Call:
    """One step of a routine, on the document at `draft.key`."""
    path, name = draft.key, draft.key.rpartition("/")[2]
    if step.kind == "file":
        return call("files_move", path=path, to=f"{step.value}/{name}")
    if step.kind == "share":
        return call("files_share", path=path, to=step.value)
    if step.kind == "send":
        return call("mail_send", to=step.value, subject=name, body="Please find it attached.", attachments=[path])
    if step.kind == "command":
        return call("chat_send", to=BOT, text=step.value)
    return call("chat_send", to=step.value, text=f"{name} is ready.")


CHORES = {
    "routine": ChoreKind(
        phrasings=(
            'Please run {scope} on the current version of the document "{title}".',
            'The current "{title}" document is ready, so take it through {scope}.',
            'Could you do {scope} for the current version of "{title}"?',
            'It is time for {scope} on the current "{title}" file.',
            'Would you put the up-to-date file "{title}" through {scope}?',
            'Apply {scope} to the up-to-date "{title}" document.',
        ),
        do=None,
        source="file",
    ),
    "routine-asked": ChoreKind(
        phrasings=(
            'Please run {scope} on the document that {person} names in the mail "{title}".',
            'The mail "{title}" from {person} points to a document, so take that through {scope}.',
            'Could you do {scope} for the file that {person} mentions in the mail "{title}"?',
            'It is time for {scope} on the file named in the mail "{title}" from {person}.',
            'Would you put the file identified by {person} in the mail "{title}" through {scope}?',
            'Apply {scope} to whichever document the mail "{title}" by {person} refers to.',
        ),
        do=None,
        source="mail",
        reads=True,
        case_in_mail=True,
    ),
}
