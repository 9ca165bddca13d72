"""The chores that post in a channel or send a direct message."""

from past_env.engine.calls import Call, call
from past_env.language.chores.kinds import ChoreKind, Draft

_IN_THE_MESSAGE = "your chat message"


def _post(draft: Draft) -> Call:
    return call("chat_send", to=draft["channel"], text=draft.coded(f"{draft.key or draft.request.title} is ready."))


def _message(draft: Draft) -> Call:
    return call("chat_send", to=draft["contact"], text=draft.coded(f"{draft.request.title} is ready."))


CHORES = {
    "post": ChoreKind(
        phrasings=(
            'post in chat that "{title}" is finished',
            'let the channel know that "{title}" is done',
            'put out a channel post saying that "{title}" is wrapped up',
        ),
        do=_post,
        topics=("channel", "code"),
        needs="channel",
        code_goes_in=_IN_THE_MESSAGE,
    ),
    "announce": ChoreKind(
        phrasings=(
            'announce the current version of the document "{title}" in chat, giving its full path',
            'post the full path of the current "{title}" document in the channel',
            'point the channel to the up-to-date file "{title}" by its full path',
        ),
        do=_post,
        source="file",
        topics=("channel", "code"),
        needs="channel",
        code_goes_in=_IN_THE_MESSAGE,
    ),
    "message": ChoreKind(
        phrasings=(
            'tell our contact in a direct chat message that "{title}" is ready',
            'send the contact a direct chat message saying that "{title}" is done',
            'ping the contact privately in chat to say that "{title}" is wrapped up',
        ),
        do=_message,
        topics=("contact", "code"),
        needs="contact",
        code_goes_in=_IN_THE_MESSAGE,
    ),
}
