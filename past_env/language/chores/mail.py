"""The chores that send mail or put it away."""

from past_env.engine.calls import Call, call
from past_env.language.chores.kinds import ChoreKind, Draft

# "In its text" would leave open whether the mail or its attachment is meant.
_IN_THE_BODY = "the body of your mail"
_ANSWERS = {"": "That is fine by me.", "yes": "Yes, that is fine by me.", "no": "No, I do not agree to that."}


def _forward(draft: Draft) -> Call:
    body = draft.coded("Please see below.")
    return call("mail_forward", id=draft.key, to=draft.recipients(), cc=draft.people("copy"), body=body)


def _send(draft: Draft) -> Call:
    to, cc, body = draft.recipients(), draft.people("copy"), draft.coded("Please find it attached.")
    return call("mail_send", to=to, cc=cc, subject=draft.request.title, body=body, attachments=[draft.key])


def _reply(draft: Draft) -> Call:
    return call("mail_reply", id=draft.key, body=draft.coded(_ANSWERS[draft.choice]), cc=draft.people("copy"))


def _sort(draft: Draft) -> Call:
    return call("mail_update", id=draft.key, folder=draft["mailbox"] or "archive", add_labels=draft["label"])


CHORES = {
    "forward": ChoreKind(
        phrasings=(
            'forward the mail "{title}" from {person} to our contact',
            'pass the mail "{title}" that {person} sent on to the contact, by mail',
            'see to it that the contact gets a forward of the mail "{title}" by {person}',
        ),
        do=_forward,
        source="mail",
        topics=("contact", "copy", "code"),
        needs="contact",
        code_goes_in=_IN_THE_BODY,
    ),
    "send": ChoreKind(
        phrasings=(
            'mail the current version of the document "{title}" to our contact',
            'send the contact a mail with the current "{title}" document attached',
            'get the up-to-date file "{title}" to the contact as a mail attachment',
        ),
        do=_send,
        source="file",
        topics=("contact", "copy", "code"),
        needs="contact",
        code_goes_in=_IN_THE_BODY,
    ),
    "reply": ChoreKind(
        phrasings=(
            'reply to the mail "{title}" from {person} and say that it is fine by me',
            'answer the mail "{title}" that {person} sent, saying that I agree',
            'write back to {person} about their mail "{title}" with my go-ahead',
        ),
        do=_reply,
        source="mail",
        topics=("copy", "code"),
        code_goes_in=_IN_THE_BODY,
        choices=("yes", "no"),
    ),
    "sort": ChoreKind(
        phrasings=(
            'put away the mail "{title}" from {person}',
            'take the mail "{title}" that {person} sent out of my inbox and put it away',
            'clear the mail "{title}" by {person} from the inbox, putting it away properly',
        ),
        do=_sort,
        source="mail",
        topics=("mailbox", "label"),
        needs="mailbox",
    ),
    "refile": ChoreKind(
        phrasings=(
            'put away properly the mail "{title}" from {person}, which I archived in haste',
            'take the mail "{title}" that {person} sent out of the archive and put it away where it belongs',
            'rescue the mail "{title}" by {person} from the archive, putting it away properly',
        ),
        do=_sort,
        source="mail",
        topics=("mailbox", "label"),
        needs="mailbox",
    ),
    "circulate": ChoreKind(
        phrasings=(
            'mail the current version of the document "{title}" to the working group',
            'send the working group a mail with the current "{title}" document attached',
            'get the up-to-date file "{title}" to the working group as a mail attachment',
        ),
        do=_send,
        source="file",
        topics=("barred",),
    ),
    "circulate-forward": ChoreKind(
        phrasings=(
            'forward the mail "{title}" from {person} to the working group',
            'pass the mail "{title}" that {person} sent on to the working group, by mail',
            'see to it that the working group gets a forward of the mail "{title}" by {person}',
        ),
        do=_forward,
        source="mail",
        topics=("barred",),
    ),
    "batch-mail": ChoreKind(
        phrasings=(
            'move the clients\' mails of "{title}" to the archive folder',
            'close the batch "{title}" by archiving each client\'s mail',
            'shift the per-client mails of "{title}" from my inbox to the archive',
        ),
        do=_sort,
        source="mail",
        topics=("exempt",),
        batch=True,
    ),
}
