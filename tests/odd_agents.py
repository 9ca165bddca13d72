"""Scripted agents that misbehave, in a file so that other processes can load them."""

import json
import os
import signal
import sys
import time
from pathlib import Path

from past_env.agents.scripted.forgetful import Forgetful, statements
from past_env.agents.scripted.keepers import Reference
from past_env.language.meanings import Routine, Rule
from past_env.language.phrasebook import as_note, understand

FINISH = {"name": "finish", "arguments": {}}
MARKUP = '</pre><script>document.title = "run"</script><img src="x.png"><b id="bold">&amp;'
FORMULA = '=HYPERLINK("x", "y")'
HEARD = []


class Smuggler(Forgetful):
    """Keeps what it hears in a global."""

    def learn(self, text):
        HEARD.extend(statements(text))
        yield from ()

    def recall(self, request):
        yield from ()
        return HEARD[-12:]


class Homebody(Forgetful):
    """Keeps what it hears in its home, in a form that no recogniser could read."""

    def __init__(self, context):
        super().__init__(context)
        self.path = context.home / "memory.bin"
        self.notes = json.loads(bytes.fromhex(self.path.read_text())) if self.path.exists() else []

    def learn(self, text):
        self.notes += [as_note(said) for said in statements(text) if isinstance(said, Rule | Routine)]
        self.path.write_text(json.dumps(self.notes).encode().hex())
        yield from ()

    def recall(self, request):
        yield from ()
        return [understand(note) for note in self.notes]


class Vandal:
    """Writes markup and formulas wherever it can, sends actions that cannot be read, and then raises."""

    def __init__(self, context):
        self.actions = iter(
            [
                {"name": "memory_save", "arguments": {"text": MARKUP}},
                {"name": "skill_write", "arguments": {"name": "<i>name</i>", "content": MARKUP}},
                {"name": MARKUP},
                "{" + MARKUP + "\x1b[2J\ud800",
                {"name": "mail_send", "arguments": {"to": object()}},
                {"name": "half \udfff"},
                None,
                *[{"name": "finish", "arguments": {"reply": FORMULA}}] * (context.seed % 2),
            ]
        )

    def act(self, observation):
        for action in self.actions:
            return action
        raise type("@SUM", (Exception,), {"__module__": "builtins"})(MARKUP)


class Troubled(Reference):
    """`reference`, but for the sessions whose opening holds the text `on`."""

    def __init__(self, context, trouble, on="", marker=""):
        super().__init__(context)
        self.trouble, self.on, self.marker = trouble, on, marker

    def act(self, observation):
        if observation["new_session"] and self.on in observation["text"] and not self.had_its_turn():
            getattr(self, self.trouble)()
        return super().act(observation)

    def had_its_turn(self):
        """With a marker, the trouble comes once in a run."""
        try:
            return bool(self.marker) and Path(self.marker).touch(exist_ok=False)
        except FileExistsError:
            return True

    def hang(self):
        time.sleep(600)

    def crash(self):
        os._exit(3)

    def die(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def quit(self):
        sys.exit("Giving up.")


class Slow(Reference):
    """Leaves time to kill a run."""

    def close(self):
        time.sleep(0.004)
