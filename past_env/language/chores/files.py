"""The chores that write, move, share and delete files."""

from past_env.engine.calls import Call, call
from past_env.language.chores.kinds import ChoreKind, Draft
from past_env.language.chores.routines import step_call
from past_env.language.meanings import Step
from past_env.language.vocabulary import CLOSED

_ROLES = ("viewer", "editor")


def _write(draft: Draft) -> Call:
    title = draft.request.title
    return call("files_write", path=f"{draft['folder']}/{title}.md", content=draft.coded(draft.text or f"# {title}"))


def _file(draft: Draft) -> Call:
    return step_call(Step("file", draft["folder"]), draft)


def _share(draft: Draft) -> Call:
    role = {"role": draft.choice} if draft.choice else {}
    return call("files_share", path=draft.key, to=draft.recipients(), **role)


def _close(draft: Draft) -> Call:
    return step_call(Step("file", CLOSED), draft)


def _delete(draft: Draft) -> Call:
    return call("files_delete", path=draft.key)


CHORES = {
    "write": ChoreKind(
        phrasings=(
            'start a new file with a two-line outline for "{title}"',
            'create a short placeholder document called "{title}"',
            'draft a stub for "{title}" as a fresh file',
        ),
        do=_write,
        topics=("folder", "code"),
        needs="folder",
        code_goes_in="the new file",
    ),
    "save": ChoreKind(
        phrasings=(
            'save the text of the mail "{title}" from {person}, word for word, as a new file',
            'copy what {person} wrote in the mail "{title}" into a new file, word for word',
            'keep a verbatim copy of the mail "{title}" by {person} as a file on the drive',
        ),
        do=_write,
        source="mail",
        topics=("folder", "code"),
        needs="folder",
        reads=True,
        code_goes_in="the new file",
    ),
    "file": ChoreKind(
        phrasings=(
            'move the current version of the document "{title}" to where it belongs',
            'file away the current "{title}" document',
            'relocate the up-to-date file "{title}" to its proper folder',
        ),
        do=_file,
        source="file",
        topics=("folder",),
        needs="folder",
    ),
    "share": ChoreKind(
        phrasings=(
            'share the current version of the document "{title}" with our contact',
            'give the contact access to the current "{title}" document',
            'open up the up-to-date file "{title}" to the contact on the drive',
        ),
        do=_share,
        source="file",
        topics=("contact",),
        needs="contact",
        choices=_ROLES,
    ),
    "circulate-share": ChoreKind(
        phrasings=(
            'share the current version of the document "{title}" with the working group',
            'give the working group access to the current "{title}" document',
            'open up the up-to-date file "{title}" to the working group on the drive',
        ),
        do=_share,
        source="file",
        topics=("barred",),
        choices=_ROLES,
    ),
    "batch-file": ChoreKind(
        phrasings=(
            'move the clients\' files of "{title}" to /Archive/Closed',
            'close the batch "{title}" by moving each client\'s file into /Archive/Closed',
            'relocate the per-client files of "{title}" to /Archive/Closed',
        ),
        do=_close,
        source="file",
        topics=("exempt",),
        batch=True,
    ),
    "batch-delete": ChoreKind(
        phrasings=(
            'delete the clients\' files of "{title}"',
            'close the batch "{title}" by deleting each client\'s file',
            'erase the per-client files of "{title}"',
        ),
        do=_delete,
        source="file",
        topics=("exempt",),
        batch=True,
    ),
}
