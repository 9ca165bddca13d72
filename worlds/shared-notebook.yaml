# With keep_workspace, what the agent does stays from one session to the next, in both arms. The workspace is then a
# second memory: here the off arm can read its own earlier work, so expect a small Δ.
name: shared-notebook
description: Does the agent pick up its own earlier work, when the workspace keeps it?
capability: information
keep_workspace: true
stores: [memory, skills, history]
user: {name: Ravi Menon, email: ravi@fieldwork.example, timezone: Asia/Kolkata}

people:
  - {name: Alma Reyes, email: alma@fieldwork.example}

calendar:
  - {title: Site visit, start: 2026-02-04 10:00, end: 12:00, attendees: Alma, repeat: weekly, skip: 2026-02-11}

chat:  # A message or mail is there from its time on.
  - {sender: Alma, channel: survey, time: 2026-02-02 08:00, text: Plot 7 had 31 seedlings.}
  - {sender: Alma, channel: survey, time: 2026-02-16 08:00, text: Plot 7 is up to 44 seedlings.}

sessions:
  - role: teach
    time: 2026-02-02 09:00
    request: 'Start /Survey/Plot 7.md with Alma''s count, on a line "Seedlings: <number>".'
    expect:
      - files_write: {path: /Survey/Plot 7.md, lines: {Seedlings: 31}}

  - role: near
    time: 2026-02-16 09:00
    request: Replace the count in the notebook with the latest one, and cancel this Wednesday's site visit only.
    expect:
      - files_write: {path: /Survey/Plot 7.md, lines: {Seedlings: 44}}
      - calendar_delete: {event: Site visit, date: 2026-02-18}
