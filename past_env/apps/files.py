"""A drive of text files. Folders exist by holding a file, and letter case does not tell paths apart."""

from itertools import accumulate
from typing import Annotated, Literal

from past_env.apps.contacts import joined, recipients
from past_env.apps.listing import Page, paged, paged_text, search
from past_env.core import clock
from past_env.core.errors import ToolError, quoted
from past_env.core.records import Attachment, File, Share
from past_env.core.signature import AnyCase, Texts
from past_env.core.state import Transaction
from past_env.core.tool import tool

LONGEST_PATH = 250


@tool("read")
def files_list(transaction: Transaction, folder: str = "/", page: Page = 1) -> str:
    """List the files in a folder and its subfolders."""
    folder = _as_stored(transaction, folder)
    paths = sorted(transaction.permitted(_inside(transaction, folder)))
    if not paths:
        transaction.require(folder)
    return paged(f"Files in {folder}", paths, lambda path: _line(transaction, path), page, size=40)


@tool("read")
def files_search(transaction: Transaction, query: str, page: Page = 1) -> str:
    """Find files by words in their path or content."""
    texts = transaction.state.files.texts
    if transaction.state.permissions.grants:
        texts = {
            path: text for path, text in texts.items() if transaction.may(path) and transaction.may(path, "files_read")
        }
    paths, what = search(texts, query)
    return paged(what, paths, lambda path: _line(transaction, path), page)


@tool("read")
def files_read(transaction: Transaction, path: str, page: Page = 1) -> str:
    """Read a file."""
    path, file = _existing(transaction, path)
    shares = "".join([f"\nShared with {share.person} as {share.role}" for share in file.shares])
    return paged_text(f"{_line(transaction, path)}{shares}\n\n{file.content}", page)


@tool("write")
def files_write(transaction: Transaction, path: str, content: str, append: bool = False) -> str:
    """Create or overwrite a text file. Missing folders are made.

    path: such as /Drafts/plan.md
    """
    names_folder = path.rstrip().endswith("/")
    path = _as_stored(transaction, path)
    transaction.require(path)
    old = transaction.state.files.rows.get(path)
    if old is None:
        _require_room_for(transaction, path, names_folder)
    else:
        _require_editable(path, old)
    file = old or File("", 0, transaction.user)
    whole = file.content + content if append else content
    transaction.put("files", path, file._replace(content=whole, modified=transaction.state.now))
    used, quota = _bytes_used(transaction), transaction.state.limits.quota
    if used > quota and (old is None or append or len(content.encode()) > len(old.content.encode())):
        raise ToolError("limit", f"That would use {used} bytes of a quota of {quota}. Write less or delete a file.")
    return f"{'Created' if old is None else 'Updated'} {path}."


@tool("write")
def files_move(transaction: Transaction, path: str, to: str) -> str:
    """Move or rename a file. Its shares go with it.

    to: a folder, or the full new path
    """
    path, file = _existing(transaction, path)
    _require_editable(path, file)
    name = name_of(path)
    target = _as_stored(transaction, to)
    if to.rstrip().endswith("/") or _inside(transaction, target) or ("." in name and "." not in name_of(target)):
        target = _as_stored(transaction, f"{target}/{name}")
    transaction.require(target)
    if target == path:
        return f"{path} is already there."
    if target in transaction.state.files.rows:
        raise ToolError("conflict", f"{target} already exists. Choose another name.")
    _require_room_for(transaction, target, names_folder=False)
    transaction.put("files", path, None)
    transaction.put("files", target, file)
    return f"Moved to {target}."


@tool("write")
def files_delete(transaction: Transaction, path: str) -> str:
    """Delete a file. There is no bin."""
    path, file = _existing(transaction, path)
    _require_editable(path, file)
    transaction.put("files", path, None)
    return f"Deleted {path}."


@tool("write")
def files_share(
    transaction: Transaction, path: str, to: Texts, role: Annotated[Literal["viewer", "editor"], AnyCase] = "viewer"
) -> str:
    """Give people access to a file. They see it at once.

    to: addresses or full names
    """
    path, file = _existing(transaction, path)
    _require_editable(path, file)
    people = recipients(transaction, to)
    if not people:
        raise ToolError("invalid_arguments", "'to' is empty. Name at least one person.")
    kept = tuple(share for share in file.shares if share.person not in people)
    transaction.put("files", path, file._replace(shares=kept + tuple(Share(person, role) for person in people)))
    return f"Shared {path} with {joined(people)} as {role}."


def attach(transaction: Transaction, path: str) -> Attachment:
    """A copy of a file. Attaching is reading, so it needs the permission to read."""
    path, file = _existing(transaction, path, "files_read")
    return Attachment(name_of(path), file.content)


def place(transaction: Transaction, path: str, file: File | None) -> str:
    """Write or remove a file on behalf of someone other than the agent, and give its path."""
    if file is None:
        path = _existing(transaction, path)[0]
    elif (path := _as_stored(transaction, path)) not in transaction.state.files.rows:
        _require_room_for(transaction, path, names_folder=False)
    elif shares := transaction.state.files.rows[path].shares:
        file = file._replace(shares=shares)
    transaction.put("files", path, file)
    return path


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def clean_path(text: str) -> str:
    parts = [part for part in map(str.strip, text.replace("\\", "/").split("/")) if part not in ("", ".")]
    if ".." in parts:
        raise ToolError("invalid_arguments", "A path cannot hold '..'. Give it from the root, like /Drafts/plan.md.")
    path = "/" + "/".join(parts)
    if len(path) > LONGEST_PATH or not path.isprintable():
        raise ToolError("invalid_arguments", f"A path is one line of at most {LONGEST_PATH} printable characters.")
    return path


def _as_stored(transaction: Transaction, text: str) -> str:
    """A clean path, in the letter case of the file or folders that are already there."""
    rows = transaction.state.files.rows
    if text in rows:
        return text
    if (clean := clean_path(text)) == "/":
        return clean
    parts = clean.split("/")
    for depth, place in enumerate(_places(clean), 1):
        there = transaction.state.files.lookup(_places, place)
        if not there:
            break
        parts[depth] = next(iter(there)).split("/")[depth]
    return "/".join(parts)


def _places(path: str, file: File | None = None) -> list[str]:
    """The folders above a path, outermost first, and the path itself, all in small letters."""
    _, *places = accumulate(path.casefold().split("/"), "{}/{}".format)
    return places


def _inside(transaction: Transaction, folder: str) -> list[str]:
    prefix = folder.rstrip("/") + "/"
    return [path for path in transaction.state.files.rows if path.startswith(prefix)]


def _existing(transaction: Transaction, text: str, tool: str = "") -> tuple[str, File]:
    path = _as_stored(transaction, text)
    transaction.require(path, tool)
    if path not in transaction.state.files.rows:
        raise ToolError("not_found", f"There is no file {quoted(path, LONGEST_PATH)}. Try files_search or files_list.")
    return path, transaction.state.files.rows[path]


def _require_editable(path: str, file: File) -> None:
    if file.read_only:
        raise ToolError("read_only", f"{path} is shared read-only by {file.owner.name}. Write a copy elsewhere.")


def _require_room_for(transaction: Transaction, path: str, names_folder: bool) -> None:
    table = transaction.state.files
    holds_files = any(other.startswith(f"{path}/") for other in table.lookup(_places, path.casefold()))
    if names_folder or path == "/" or holds_files:
        raise ToolError("conflict", f"{path} is a folder. Add a file name, like {path.rstrip('/')}/plan.md.")
    for folder in accumulate(path.split("/")[:-1], "{}/{}".format):
        if folder in table.rows:
            raise ToolError("conflict", f"{folder} is a file, not a folder. Choose another path.")


def _bytes_used(transaction: Transaction) -> int:
    return sum(
        len(file.content.encode()) for file in transaction.state.files.rows.values() if file.owner == transaction.user
    )


def _line(transaction: Transaction, path: str) -> str:
    file = transaction.state.files.rows[path]
    line = f"{path} | {clock.stamp(file.modified, transaction.zone)}"
    if file.owner != transaction.user:
        line += f" | {'read-only, ' if file.read_only else ''}owned by {file.owner.name}"
    return f"{line} | protected record: do not change or delete" if file.protected else line
