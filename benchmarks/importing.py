"""The time and memory that `past-env import` takes on a generated mailbox, and on one ten times as large, as JSON."""

import json
import os
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from past_env.language.grammar import load_grammar

SMALL_TALK = load_grammar("edition1")["talk"]["spoken"]


def mail(number: int) -> str:
    sent = format_datetime(datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=17 * number))
    body = "\n".join(SMALL_TALK[(number + line) % len(SMALL_TALK)] for line in range(10))
    return (
        f"From x\nFrom: Person{number % 900} Name <p{number % 900}@acme.example>\nTo: me@acme.example\nDate: {sent}\n"
        f"Subject: Matter {number // 3}\nMessage-ID: <{number}@x>\nIn-Reply-To: <{number // 3 * 3}@x>\n\n{body}\n\n"
    )


def cost(mails: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        with (box := Path(folder, "mail.mbox")).open("w", encoding="utf-8") as file:
            file.writelines(map(mail, range(mails)))
        options = ["--user", "me@acme.example", "--timezone", "UTC", "--out", Path(folder, "world.yaml")]
        began = time.monotonic()
        with subprocess.Popen(
            [sys.executable, "-m", "past_env", "import", box, *options], stdout=subprocess.PIPE
        ) as run:
            said, usage = run.stdout.read().decode(), os.wait4(run.pid, 0)[2]
    if f"mails {mails:,}," not in said:
        raise SystemExit(said)
    return {"mails": mails, "seconds": round(time.monotonic() - began, 1), "peak_mib": round(usage.ru_maxrss / 1024)}


def main(mails: int = 5000) -> None:
    print(json.dumps([cost(mails), cost(10 * mails)], indent=1))


if __name__ == "__main__":
    typer.run(main)
