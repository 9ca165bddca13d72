"""Expense claims, as mail from colleagues."""

from past_env.core.rng import Stream
from past_env.language.apprentice import directory
from past_env.language.apprentice.attributes import (
    Job,
    Row,
    Scale,
    choice,
    either,
    paragraph,
    quantity,
    sentences_by_name,
)

FOLDER = "claims"

# fmt: off
_ATTRIBUTES = (
    quantity("amount", "the amount is {}", 8, Scale(0, 100, "€{}"),
             "It came to €{}.|The total is €{}.|I am claiming €{}.||The bill was €{}.|All in, it cost €{}."),
    choice("category", "the category is {}", "travel|meals|equipment",
           "This one is for {}.|The money went on {}.|Please book it under {}."
           "||It counts as {}.|The spending was on {}."),
    either("receipt", "the receipt is {}",
           kept="I have the receipt.|I kept the receipt.|The receipt is in my desk drawer."
                "||I can show you the receipt.|The receipt is safe with me.",
           lost="I have lost the receipt.|I can't find the receipt, sorry.|The receipt has gone missing."
                "||I mislaid the receipt.|Sadly, the receipt is nowhere to be found."),
    choice("city", "the city is {}", "Berlin|Lisbon|Madrid|Vienna",
           "I was in {} at the time.|This was in {}.|It is from my stay in {}."
           "||The cost arose in {}.|I was working in {} that week."),
    either("card", "the card is {}",
           personal="I paid with my own card.|It went on my personal card.|I used my private card."
                    "||My personal card was charged.|I put it on a card of my own.",
           corporate="I paid with the company card.|It went on the corporate card.|I used the firm's card."
                     "||The company card was charged.|I put it on our corporate card."),
    quantity("age", "the expense is {} old", 4, Scale(2, 1, "{} weeks"),
             "The expense is {} weeks old.|I paid {} weeks ago.|It dates from {} weeks back."
             "||It has been {} weeks since I paid.|I have been sitting on this for {} weeks."),
    choice("occasion", "the occasion is a {}", "pitch|workshop|conference",
           "The occasion was a {}.|I needed it for a {}.|I was there for a {}."
           "||It was all in aid of a {}.|A {} was the reason for it."),
    either("approval", "the spending was {} in advance",
           approved="It was approved in advance.|I got approval beforehand.|My manager agreed to it before I paid."
                    "||I had the go-ahead before spending.|It was cleared ahead of time.",
           not_approved="It was not approved in advance.|I had no time to get approval first.|I didn't ask beforehand."
                        "||I went ahead without approval.|Nobody cleared it ahead of time."),
    choice("team", "the claimant's team is {}", directory.TEAMS),
    choice("tier", "the client's tier is {}", directory.TIERS),
    either("urgency", "the claim is {}",
           urgent="This is urgent.|Please treat it as urgent.|I need this settled quickly."
                  "||It really can't wait.|Could you rush this one?",
           not_urgent="There is no hurry.|It is not urgent.|Take your time with it."
                      "||It can wait.|Whenever you get to it is fine."),
    quantity("people", "it covers {}", 4, Scale(2, 1, "{} people"),
             "It covers {} people.|It was for {} of us.|There were {} people in our party."
             "||I paid for {} people.|We were a group of {}."),
    either("billing", "the cost is {} to the client",
           billable="We can bill the client for it.|It is billable.|The client will pay us back."
                    "||We can pass the cost on to the client.|It goes on the client's invoice.",
           not_billable="We can't bill the client for it.|It is not billable.|The client won't pay us back."
                        "||We have to bear the cost ourselves.|It stays off the client's invoice."),
    choice("order", "the order was placed {}", "online|by phone|in person",
           "I ordered {}.|The order was placed {}.|I arranged it {}.||I made the purchase {}.|It was all done {}."),
    either("vat", "VAT is {}",
           included="The sum includes VAT.|VAT is included.|That is with VAT.||The figure is gross of VAT.",
           not_charged="No VAT was charged.|There was no VAT on it.|It was exempt from VAT.||VAT did not apply."),
    either("frequency", "the expense is {}",
           recurring="It is a recurring expense.|This will come up again.|Expect more like it.||It is a regular cost.",
           single="It is a single expense.|This won't come up again.|Expect no more like it.||It was just this once."),
)
# fmt: on

JOB = Job(
    "claims",
    "claim",
    f"The mail folder '{FOLDER}' holds {{count}} expense claims. Forward each one to exactly one of these approvers: "
    "{answers}.",
    _ATTRIBUTES,
    ("the claimant's, in the contacts", f"the client's, in {directory.CLIENTS_FILE}"),
)

_SUBJECTS = ("Expense claim {}", "Claim {} for approval", "My expenses, claim {}")
_GREETINGS = ("Hi {},", "Hello {},", "Dear {},", "Morning {},")
_LEADS = ("Here is an expense claim.", "Could you pass this claim on for approval?", "I have some expenses to put in.")
_CLIENT = ("The client is {}.", "It was part of our work for {}.", "It belongs to the {} account.")
_UNSEEN_CLIENT = ("I was on a job for {}.", "{} is the client concerned.")
_SIGN_OFFS = ("Thanks,", "Best,", "Cheers,", "Many thanks,")
_OCCASION = (("city", "occasion", "people", "frequency"), ("client", "billing"))
_PAYMENT = (("receipt", "card", "vat", "order"), ("age", "approval"))


def write(stream: Stream, number: int, row: Row, client: str, user: str, sender: str, unseen: bool) -> tuple[str, str]:
    """The subject and body of a claim. `user` and `sender` are first names."""
    amount = f"{max(12, 100 * row[0] + stream.between(1, 99))}.{stream.between(0, 99):02}"
    sentences = sentences_by_name(stream, _ATTRIBUTES, row, unseen, amount)
    if client:
        sentences["client"] = stream.pick(_UNSEEN_CLIENT if unseen else _CLIENT).format(client)
    parts = [
        stream.pick(_GREETINGS).format(user),
        f"{stream.pick(_LEADS)} {sentences['category']} {paragraph(stream, sentences, *_OCCASION)}",
        f"{sentences['amount']} {paragraph(stream, sentences, *_PAYMENT)}",
        sentences.get("urgency", ""),
        f"{stream.pick(_SIGN_OFFS)}\n{sender}",
    ]
    return stream.pick(_SUBJECTS).format(number), "\n\n".join(part.strip() for part in parts if part)
