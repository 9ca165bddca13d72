"""Text that holds no rule: what the chores are about, and the small talk around what matters."""

WORK_ITEMS = (
    ("Supplier shortlist", "Three of the seven bidders are still in the running, and two can start next month."),
    ("Onboarding checklist", "New starters need a badge, a laptop and a buddy before their first morning."),
    ("Pricing options", "The tiered plan earns slightly more, while the flat plan is easier to explain."),
    ("Pilot findings", "Most of the pilot group finished setup unaided, and nobody asked to leave."),
    ("Warehouse layout", "Moving the packing benches nearer the dock saves a walk on every order."),
    ("Survey results", "Satisfaction is up on last spring, with delivery times the main complaint."),
    ("Hiring plan", "We would fill the two analyst posts first and hold the third until autumn."),
    ("Translation quote", "The agency can do all four languages in three weeks at its usual rate."),
    ("Trade fair stand", "A corner plot is still free, and the builder needs our artwork soon."),
    ("Returns process", "Refunds would go out when the parcel is scanned, not when it is opened."),
    ("Accessibility audit", "Contrast and keyboard order account for most of the faults that were found."),
    ("Licence renewal", "We use about two thirds of our seats, so a smaller bundle would do."),
    ("Packaging trial", "The lighter box passed the drop test and costs a little less to ship."),
    ("Migration timeline", "The old system can be switched off two weeks after the last import."),
    ("Customer interviews", "Five of the eight customers would pay extra for weekend support."),
    ("Training outline", "Two half days cover the basics, with a refresher a month later."),
    ("Insurance cover", "The broker advises raising the limit on goods in transit."),
    ("Website copy", "The new home page leads with the free trial and drops the long history."),
    ("Capacity forecast", "At the present rate we run out of storage space by late summer."),
    ("Partner briefing", "They want one named owner on our side and a monthly progress call."),
    ("Launch sequence", "Existing customers hear first, and the press release follows a day later."),
    ("Energy savings", "Timers on the heating would pay for themselves within one winter."),
    ("Prototype feedback", "Testers liked the larger handle but found the lid stiff."),
    ("Courier comparison", "The regional carrier is cheaper, though it does not collect on Saturdays."),
)
"""Each is a title and one sentence. No title occurs in the background, so a request names just one record."""

EARLIER_THOUGHTS = (
    "These are only first impressions, and the real figures are still to come.",
    "This was put together before the last round of comments came in.",
    "I had a quick go at this, but somebody else is doing it properly.",
    "Here is roughly where things stood when we last spoke about it.",
)
"""What the look-alike of a record says."""

SUBJECTS = ("A few things", "Housekeeping", "Quick note", "This week", "For your information", "Bits and pieces")
"""The titles of the mails and memos in which rules are passed on."""

SMALL_TALK = (
    "It has been a hectic week around here.",
    "The lift is out of order again, so allow time for the stairs.",
    "I am in and out of calls for most of today.",
    "Thanks for keeping on top of everything.",
    "The coffee machine on the second floor has been mended at last.",
    "I may be slow to answer this afternoon.",
    "From now on I am going to cycle in whenever it is dry.",
    "Keep in mind that the canteen shuts early today.",
    "I heard that the car park will be resurfaced at some point.",
    "The quarter seems to have flown by.",
    "My train was late, so I am still catching up.",
    "Do remember that the window cleaners are about today.",
    "The printer by the stairs has started eating paper again.",
    "Somebody has brought in a tray of very good flapjacks.",
    "I am trying to get through my backlog before the weekend.",
    "The heating seems to have a mind of its own.",
    "We had a decent turnout at the quiz last week.",
    "My laptop wants to restart, so I may vanish for a bit.",
    "The new chairs are far better than the old ones.",
    "It looks like rain for the rest of the week.",
    "As a rule, I never trust a forecast made on a Friday.",
    "There are builders next door, hence the drilling.",
    "I finally found my umbrella in the boardroom.",
    "The visitors yesterday were impressed with the view.",
    "Please remember that I still owe the kitty for milk.",
    "Half the floor seems to be off with a cold.",
    "The plants in reception could do with some water.",
    "It has been decided that the summer party will be a picnic.",
    "I must get round to booking some leave.",
    "The sandwich van has changed its route, sadly.",
)

FAR_PROJECTS = tuple(f"Project {name}" for name in ("Auk", "Crane", "Egret", "Plover", "Swift", "Tern", "Wren"))
"""Projects that no chore is ever for. Rules about them are noise."""
