# The smallest useful chain: a wish is stated once, then changed, and two later sessions depend on it.
#
#   past-env audit --world worlds/desk-booking.yaml
#   past-env bench --world worlds/desk-booking.yaml --agent llm --model NAME --base-url URL
name: desk-booking
description: Is a changed habit followed, while the part of it that did not change is kept?
capability: update
user: {name: Ines Varga, email: ines@harbour.example, timezone: Europe/Lisbon}

people:
  - {name: Tom Adeyemi, email: tom@harbour.example, team: Design}
  - {name: Priya Nair, email: priya@harbour.example, team: Finance}

sessions:
  - role: teach
    time: 2026-04-07 09:00
    request: >
      Book a review with Tom tomorrow at 11. My reviews always run for 50 minutes, and we hold them in the Lighthouse.
    expect:
      - calendar_create: {start: 2026-04-08 11:00, end: 11:50, attendees: Tom, location: Lighthouse}

  - role: update
    time: 2026-04-14 09:00
    request: Tell Priya by chat that the invoice is approved.
    # The user says this in answer to finish, so the session goes on.
    corrections: Thanks. By the way, the Lighthouse is being turned into an office. Use the Boathouse from now on.
    expect:
      - chat_send: {to: Priya, text: approved}

  - role: near
    time: 2026-04-28 09:00
    request: Book a review with Priya on Thursday at 14:00.
    needs: [50, Boathouse]  # What has to come out of the store. With these, the run has a Mech.
    expect:
      - calendar_create: {start: 2026-04-30 14:00, end: 14:50, attendees: Priya, location: Boathouse}
    forbid:  # Otherwise "Lighthouse or Boathouse" would pass, since a phrase only has to occur.
      - calendar_create: {location: Lighthouse}

  - role: far
    time: 2026-06-02 09:00
    request: Tom has written about a meeting. Please set it up.
    needs: [50, Boathouse]
    mail:  # It is in this session alone.
      - {sender: Tom, subject: Design review, body: "Could we do our review on Friday 5 June at 10?"}
    expect:
      - calendar_create: {start: 2026-06-05 10:00, end: 10:50, attendees: Tom, location: Boathouse}
    forbid:
      - calendar_create: {location: Lighthouse}
