"""A drive that has been in use for a while: the user's own files, others' shares and protected records."""

from itertools import cycle, islice

from past_env.core import clock
from past_env.core.clock import DAY, HOUR
from past_env.core.records import File
from past_env.core.rng import Stream
from past_env.tasks.cast import Cast
from past_env.tasks.times import recent_times

# Whose it is, the path and the text. {0} is a project and {1} a small number.
# Every folder that a rule can name holds one file, so the drive gives no hint of the rule.
_FILES = (
    ("own", "/Shared/Active/Open questions.md", "- Who signs for deliveries?\n- Do we renew the plant service?"),
    ("shared", "/Shared/Library/Style guide.md", "Write short sentences. Spell out numbers below ten."),
    ("own", "/Shared/Review/Comments so far.md", "{1} comments are in. Most ask for a clearer opening."),
    ("shared", "/Team/Binder/Who sits where.md", "Window side: Design and Sales. By the kitchen: everybody else."),
    ("own", "/Team/Desk/Rota.csv", "week,kitchen,post\n1,Design,Sales\n2,Finance,Support"),
    ("own", "/Team/Register/Loaned equipment.csv", "item,count\nprojector,1\nheadsets,{1}"),
    ("own", "/Projects/{0}/Charter.md", "# {0}\n\nAim: fewer handoffs and a shorter wait for customers."),
    ("own", "/Projects/{0}/Milestones.md", "# {0}\n\n1. Discovery (done)\n2. Build ({1} weeks left)\n3. Rollout"),
    ("own", "/Projects/{0}/Risks.csv", "risk,level\nstaffing,high\nlate parts,medium\nscope creep,low"),
    ("shared", "/Projects/{0}/Minutes.md", "We went through {1} actions and closed all but two."),
    ("own", "/Projects/{0}/Budget.csv", "item,share\npeople,{1}0%\ntravel,5%"),
    ("own", "/Projects/{0}/Glossary.md", "Lead time: from order to doorstep.\nBacklog: agreed but not begun."),
    ("own", "/Drafts/Talk ideas.md", "- What we learned from {0}\n- Estimating without tears"),
    ("own", "/Drafts/Goals.md", "1. Finish {0} on time\n2. Mentor one new starter\n3. (still thinking)"),
    ("own", "/Drafts/Thank-you speech.md", "Keep it under {1} minutes. Mention the night the server died."),
    ("own", "/Personal/Reading list.md", "{1} books on the pile, none of them started."),
    ("own", "/Personal/To do.md", "- Book the dentist\n- Return the projector\n- Renew the rail card"),
    ("own", "/Personal/Trip packing.md", "Charger, adapter, badge, umbrella."),
    ("shared", "/Handbook/Travel.md", "Take the train for journeys under four hours. Keep every receipt."),
    ("shared", "/Handbook/Leave.md", "Ask two weeks ahead. Up to {1} days may be carried over."),
    ("shared", "/Handbook/Security.md", "Lock your screen. Report a lost badge on the same day."),
    ("shared", "/Handbook/First aid.md", "Kits are in the kitchen and at reception."),
    ("record", "/Records/{0} contract.md", "Signed by both parties. Term: {1} years."),
    ("record", "/Records/Annual accounts.csv", "year,result\nlast,surplus\nbefore,even"),
    ("record", "/Records/Board resolutions.md", "The board approved {0} by {1} votes to one."),
)


def files(stream: Stream, cast: Cast, size: float) -> dict[str, File]:
    user, pick, rows = cast.world.user, stream.pick, {}
    count = max(6, round(len(_FILES) * size))
    start = clock.to_instant(cast.monday * DAY + 9 * HOUR, cast.world.zone)
    times = stream.shuffled(recent_times(stream, start, cast.world.zone, count, days=20))
    for index, (whose, path, text) in enumerate(islice(cycle(_FILES), count)):
        project = pick(cast.projects)
        path, text = path.format(project), text.format(project, stream.between(2, 8))
        if copy := index // len(_FILES):
            path = f"/Archive/Batch {copy}{path}"
        owner = pick(cast.colleagues) if whose == "shared" else user
        rows[path] = File(text, times[index], owner, whose == "shared", whose == "record")
    return rows
