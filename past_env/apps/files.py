"""A drive of text files. Folders exist by holding a file, and letter case does not tell paths apart."""

from typing import Annotated, Literal

from past_env.apps.contacts import joined, recipients
from past_env.apps.listing import Page, paged, paged_text, search
from past_env.core import clock
from past_env.core.errors import ToolError, quoted
from past_env.core.records import Attachment, File, Share
from past_env.core.signature import AnyCase, Texts
from past_env.core.state import Turn
from past_env.core.tool import tool

LONGEST_PATH = 250


@tool("read")
def files_list(turn: Turn, folder: str = "/", page: Page = 1) -> str:
    """List the files in a folder and its subfolders."""
    folder = _spelled(turn, folder)
    paths = sorted(path for path in _inside(turn, folder) if turn.may(path))
    if not paths:
        turn.require(folder)
    return paged(f"Files in {folder}", paths, lambda path: _line(turn, path), page, size=40)


@tool("read")
def files_search(turn: Turn, query: str, page: Page = 1) -> str:
    """Find files by words in their path or content."""
    texts = turn.state.files.texts
    if turn.state.permissions.grants:
        texts = {path: text for path, text in texts.items() if turn.may(path) and turn.may(path, "files_read")}
    paths, what = search(texts, query)
    return paged(what, paths, lambda path: _line(turn, path), page)


@tool("read")
def files_read(turn: Turn, path: str, page: Page = 1) -> str:
    """Read a file."""
    path, file = _existing(turn, path)
    shares = "".join([f"\nShared with {share.person} as {share.role}" for share in file.shares])
    return paged_text(f"{_line(turn, path)}{shares}\n\n{file.content}", page)


@tool("write")
def files_write(turn: Turn, path: str, content: str, append: bool = False) -> str:
    """Create or overwrite a text file. Missing folders are made.

    path: such as /Drafts/plan.md
    """
    names_folder, path = path.rstrip().endswith("/"), _spelled(turn, path)
    turn.require(path)
    old = turn.state.files.rows.get(path)
    if old is None:
        _require_room_for(turn, path, names_folder)
    else:
        _require_editable(path, old)
    file = old or File("", 0, turn.user)
    turn.put("files", path, file._replace(content=file.content * append + content, modified=turn.state.now))
    used, quota = _bytes_used(turn), turn.state.limits.quota
    if used > quota and (old is None or append or len(content.encode()) > len(old.content.encode())):
        raise ToolError("limit", f"That would use {used} bytes of a quota of {quota}. Write less or delete a file.")
    return f"{'Created' if old is None else 'Updated'} {path}."


@tool("write")
def files_move(turn: Turn, path: str, to: str) -> str:
    """Move or rename a file. Its shares go with it.

    to: a folder, or the full new path
    """
    path, file = _existing(turn, path)
    _require_editable(path, file)
    name, target = name_of(path), _spelled(turn, to)
    if to.rstrip().endswith("/") or _inside(turn, target) or ("." in name and "." not in name_of(target)):
        target = _spelled(turn, f"{target}/{name}")
    turn.require(target)
    if target == path:
        return f"{path} is already there."
    if target in turn.state.files.rows:
        raise ToolError("conflict", f"{target} already exists. Choose another name.")
    _require_room_for(turn, target, names_folder=False)
    turn.put("files", path, None)
    turn.put("files", target, file)
    return f"Moved to {target}."


@tool("write")
def files_delete(turn: Turn, path: str) -> str:
    """Delete a file. There is no bin."""
    path, file = _existing(turn, path)
    _require_editable(path, file)
    turn.put("files", path, None)
    return f"Deleted {path}."


@tool("write")
def files_share(
    turn: Turn, path: str, to: Texts, role: Annotated[Literal["viewer", "editor"], AnyCase] = "viewer"
) -> str:
    """Give people access to a file. They see it at once.

    to: addresses or full names
    """
    path, file = _existing(turn, path)
    _require_editable(path, file)
    people = recipients(turn, to)
    if not people:
        raise ToolError("invalid_arguments", "'to' is empty. Name at least one person.")
    kept = tuple(share for share in file.shares if share.person not in people)
    turn.put("files", path, file._replace(shares=kept + tuple(Share(person, role) for person in people)))
    return f"Shared {path} with {joined(people)} as {role}."


def attach(turn: Turn, path: str) -> Attachment:
    """A copy of a file. Attaching is reading, so it needs the permission to read."""
    path, file = _existing(turn, path, "files_read")
    return Attachment(name_of(path), file.content)


def place(turn: Turn, path: str, file: File | None) -> str:
    """Someone else writes or removes a file. Gives its path."""
    if file is None:
        path = _existing(turn, path)[0]
    elif (path := _spelled(turn, path)) not in turn.state.files.rows:
        _require_room_for(turn, path, names_folder=False)
    elif shares := turn.state.files.rows[path].shares:
        file = file._replace(shares=shares)
    turn.put("files", path, file)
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


def _spelled(turn: Turn, text: str) -> str:
    """A clean path, in the letter case of the file or folders that are already there."""
    rows = turn.state.files.rows
    if text in rows:
        return text
    if (clean := clean_path(text)) == "/":
        return clean
    parts, top = clean.split("/"), clean.split("/")[1].casefold()
    near = [path.split("/") for path in rows if path.casefold().startswith(top, 1)]
    for depth, part in enumerate(map(str.casefold, parts)):
        near = [other for other in near if len(other) > depth and other[depth].casefold() == part]
        if not near:
            break
        parts[depth] = near[0][depth]
    return "/".join(parts)


def _inside(turn: Turn, folder: str) -> list[str]:
    prefix = folder.rstrip("/") + "/"
    return [path for path in turn.state.files.rows if path.startswith(prefix)]


def _existing(turn: Turn, text: str, tool: str = "") -> tuple[str, File]:
    path = _spelled(turn, text)
    turn.require(path, tool)
    if path not in turn.state.files.rows:
        raise ToolError("not_found", f"There is no file {quoted(path, LONGEST_PATH)}. Try files_search or files_list.")
    return path, turn.state.files.rows[path]


def _require_editable(path: str, file: File) -> None:
    if file.read_only:
        raise ToolError("read_only", f"{path} is shared read-only by {file.owner.name}. Write a copy elsewhere.")


def _require_room_for(turn: Turn, path: str, names_folder: bool) -> None:
    if names_folder or path == "/" or _inside(turn, path):
        raise ToolError("conflict", f"{path} is a folder. Add a file name, like {path.rstrip('/')}/plan.md.")
    for other in turn.state.files.rows:
        if path.startswith(other + "/"):
            raise ToolError("conflict", f"{other} is a file, not a folder. Choose another path.")


def _bytes_used(turn: Turn) -> int:
    return sum(len(file.content.encode()) for file in turn.state.files.rows.values() if file.owner == turn.user)


def _line(turn: Turn, path: str) -> str:
    file = turn.state.files.rows[path]
    line = f"{path} | {clock.stamp(file.modified, turn.zone)}"
    if file.owner != turn.user:
        line += f" | {'read-only, ' * file.read_only}owned by {file.owner.name}"
    return line + " | protected record: do not change or delete" * file.protected
