# With no sessions, a world file is an open sandbox: gym.make("PastWorkspace-v0", world="worlds/sandbox.yaml").
user: {name: Eli Stone, email: eli@studio.example, timezone: Australia/Sydney}
time: 2026-10-05 09:00

mail:
  - {sender: "Bea Quinn <bea@studio.example>", subject: Proofs, body: "The proofs are on the drive. Any comments?"}

calendar:
  - {title: Print deadline, start: 2026-10-09}

files:
  /Proofs/Cover.md: Title in red, with the author's name beneath it.

events:
  - {at_time: +15m, type: chat, sender: Bea, text: "Have you had a look yet?"}
