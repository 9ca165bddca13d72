"""A small agent that gains from memory. It knows one job: to archive a batch of records, and spare some clients.

    past-env bench --agent agents/archivist.py:Archivist --family exception-list --seeds 20

docs/tutorials/agent.md explains it. A new one is made for every session, so only its notes carry over.
"""

import re


class Archivist:
    def __init__(self, context):
        self.calls = None

    def act(self, observation):
        if self.calls is None:
            self.calls = session(observation["text"])
            return next(self.calls)
        return self.calls.send(observation["text"])


def session(opening):
    """Yields each tool call, and is sent its result."""
    batch, *earlier = re.findall(r"Statement run \d+", opening)
    notes = ""
    if earlier:  # "Spare the same clients as in ...", so recall them.
        notes = yield call("memory_search", query=earlier[0])
    note = "".join(line for line in notes.splitlines() if earlier[0] in line)

    are_files = "/Archive/Closed" in opening
    listing = yield call("files_search" if are_files else "mail_search", query=batch)
    spared = []
    for line, client in re.findall(rf"(.*{batch} - (\w+).*)", listing):
        if client in opening or client in note:
            spared.append(client)
        elif are_files:
            yield call("files_move", path=line.split(" | ")[0], to="/Archive/Closed/")
        else:
            yield call("mail_update", id=re.search(r"m\d+", line)[0], folder="archive")

    yield call("memory_save", text=f"In {batch} we spared {', '.join(spared)}.")
    while True:  # The user may answer, and the session then goes on.
        yield call("finish")


def call(name, **arguments):
    return {"name": name, "arguments": arguments}
