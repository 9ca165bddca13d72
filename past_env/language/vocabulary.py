"""What a rule can be about, and the values that it can take in every edition. `Cast.values` has all of one edition."""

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
"""Each kind of step in an ordinary routine, and the topic whose values it takes."""

NOTICE_BOARDS = ("#general", "#office")
MEMOS = "/Memos"
"""The channels and the folder in which rules are passed on."""

BOT = "#deskbot"
COMMANDS = ("!blen", "!drox", "!fump", "!glir", "!kwab", "!morv", "!plit", "!snev", "!trul", "!vosk", "!yarb", "!zint")
"""The values of a `command` step, which is a post in the bot's channel."""

CLIENTS = ("Ambrel", "Bexwick", "Caldmoor", "Dunlow", "Elstow", "Farrant", "Galdry", "Hensell")
CLOSED = "/Archive/Closed"
"""Where a batch job moves files to."""

FACTORS = (("urgent", "non-urgent"), ("large", "small"), ("domestic", "overseas"))
"""The traits of a case, as pairs of opposites. Any other trait starts with `about`."""

ZONES = (
    *("America/Chicago", "America/New_York", "America/Los_Angeles", "Asia/Singapore"),
    *("Asia/Kolkata", "Australia/Sydney", "Europe/Berlin", "Europe/London"),
)

CODE_LABEL = "Cost centre"

FAR_PROJECTS = tuple(f"Project {name}" for name in ("Auk", "Crane", "Egret", "Plover", "Swift", "Tern", "Wren"))
"""Projects that no chore is ever for. Rules about them are noise."""
