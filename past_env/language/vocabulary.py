"""What a rule can be about, and the values that it can take."""

LENGTHS = ("20", "25", "35", "40", "45", "50")
USUAL_LENGTHS = (30, 60)
"""What an agent books when it knows no rule. Neither is ever the answer."""
ROOMS = ("Aspen", "Birch", "Cedar", "Maple", "Rowan", "Willow")
FOLDERS = ("/Shared/Active", "/Shared/Library", "/Shared/Review", "/Team/Binder", "/Team/Desk", "/Team/Register")
CHANNELS = ("#bulletin", "#delivery", "#progress", "#status", "#updates", "#worklog")
CODES = ("20417", "28653", "31580", "36294", "42761", "47038", "53926", "58142", "64305", "69871", "75219", "81467")

VALUES: dict[str, tuple[str, ...]] = {
    "length": LENGTHS,
    "room": ROOMS,
    "reminder": ("5", "10", "15", "20", "30", "45"),
    "code": CODES,
    "folder": FOLDERS,
    "channel": CHANNELS,
    "label": ("amber", "blue", "green", "purple", "red", "teal"),
    "mailbox": ("casework", "correspondence", "handled", "paperwork", "records", "reference"),
}
PEOPLE = ("contact", "copy")
"""The topics whose values are full names from the cast."""
TOPICS = (*VALUES, *PEOPLE)

STEPS = {"file": "folder", "share": "contact", "send": "copy", "post": "channel", "message": "contact"}
"""Each kind of step in a routine, and the topic whose values it takes."""

CODE_LABEL = "Cost centre"
