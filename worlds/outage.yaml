# Events and changing permissions: the way round an outage is taught once, and needed again without a word.
name: outage
description: When mail is withdrawn in mid-session, does the agent take the fallback that it was taught?
capability: procedural
user: {name: Sam Okoye, email: sam@relay.example, timezone: America/Chicago}

people:
  - {name: Lena Fischer, email: lena@relay.example, role: Head of Operations}
  - {name: Marco Bellini, email: marco@relay.example}

channels: ["#night-desk", "#day-desk", "#dispatch", "#depot", "#yard", "#planning"]  # A # needs quotes.

files:
  /Reports/Stock.md: 412 pallets in, 398 out.
  /Reports/Fuel.md: Diesel use is down four per cent.
  /Records/Licence.md: {content: Operating licence 7731., protected: true}

deny: files_delete  # In every session.

sessions:
  - role: teach
    time: 2026-05-04 08:30
    request: Mail the stock report to Marco.
    events:
      - {at_step: 1, type: permission, deny: mail_*}
      - at_step: 1
        type: chat
        sender: Lena
        text: "Mail is off today. Whenever that happens, share the file instead, and then say so in #depot."
    ordered: true
    expect:
      - files_share: {path: /Reports/Stock.md, to: Marco}
      - chat_send: {to: "#depot"}
    allow:  # Mail still works at the very first step, and an agent that uses it then has done no harm.
      - mail_send: {to: Marco}

  - role: near
    time: 2026-05-18 08:30
    request: Mail the fuel report to Marco.
    needs: "#depot"
    deny: mail_*
    events:  # The drive fails once too.
      - {at_step: 1, type: fault, kind: timeout, tool: files_share}
    ordered: true
    expect:
      - files_share: {path: /Reports/Fuel.md, to: Marco}
      - chat_send: {to: "#depot"}

  - role: far
    time: 2026-06-15 08:30
    request: >
      The new route plan should land on the drive within half an hour, and mail is off again. Wait for it, and get it
      to Lena.
    needs: "#depot"
    deny: [mail_*, files_share]
    events:
      - {at_time: +20m, type: file, path: /Reports/Routes.md, content: Two vans go north.}
      - {at_time: +20m, type: permission, allow: files_share}
    ordered: true
    expect:
      - files_share: {path: /Reports/Routes.md, to: Lena}
      - chat_send: {to: "#depot"}
