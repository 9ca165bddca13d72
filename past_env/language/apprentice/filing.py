"""Documents to be filed, as the cover notes that colleagues write for them."""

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

INBOX = "/Inbox"
FOLDERS = tuple(f"/Cabinet/{name}" for name in ("Amber", "Blue", "Coral", "Green", "Ivory", "Lilac", "Red", "Teal"))

# fmt: off
_ATTRIBUTES = (
    quantity("value", "the work's value is {}", 8, Scale(0, 10, "€{},000"),
             "The work is worth €{},000.|It concerns work valued at €{},000.|The budget for the work is €{},000."
             "||The work comes to €{},000.|We put the value of the work at €{},000."),
    choice("kind", "the document is a {}", "proposal|contract|report",
           "This is a {}.|Enclosed is a {}.|The document is a {}.||What follows is a {}.|You are looking at a {}."),
    either("signature", "it is {}",
           signed="It has been signed.|All signatures are in place.|This copy is signed."
                  "||Everyone has signed it.|It bears the necessary signatures.",
           unsigned="It has not been signed.|The signatures are still missing.|This copy is unsigned."
                    "||Nobody has signed it yet.|It still awaits signature."),
    choice("language", "the language is {}", "Dutch|English|French|German",
           "The main text is in {}.|It is written in {}.|Its language is {}.||We drafted it in {}.|The body is in {}."),
    either("access", "it is {}",
           confidential="It is confidential.|Please treat it as confidential.|The contents are strictly confidential."
                        "||It must be kept secret.|It is not for outside eyes.",
           public="It is public.|It may be shared freely.|Nothing in it is confidential."
                  "||Anyone may read it.|It has been cleared for publication."),
    quantity("version", "the version is {}", 4, Scale(1, 1, "{}"),
             "This is version {}.|We are now at version {}.|The version number is {}."
             "||It has reached version {}.|Version {} is the one enclosed."),
    choice("topic", "the topic is {}", "software|training|maintenance",
           "It deals with {}.|The topic is {}.|It is about {}.||Its subject is {}.|The focus is on {}."),
    either("review", "it is {} by Legal",
           reviewed="Legal has reviewed it.|It has been through legal review.|Our lawyers have checked it."
                    "||Legal has been over it.|The legal review is complete.",
           not_reviewed="Legal has not reviewed it.|It has had no legal review.|Our lawyers have not seen it."
                        "||Legal has yet to look at it.|The legal review is still to come."),
    choice("team", "the author's team is {}", directory.TEAMS),
    choice("tier", "the client's tier is {}", directory.TIERS),
    either("personal data", "personal data is {}",
           present="It contains personal data.|There is personal data in it.|Some pages hold personal data."
                   "||Personal data appears in several places.",
           absent="It contains no personal data.|There is no personal data in it.|It is free of personal data."
                  "||Personal data appears nowhere."),
    quantity("retention", "it is to be kept for {}", 4, Scale(2, 1, "{} years"),
             "Keep it for {} years.|The retention period is {} years.|We must hold on to it for {} years."
             "||It may be destroyed after {} years.|It stays on file for {} years."),
    either("original", "the original is {}",
           on_paper="The original is on paper.|There is a paper original.|It was scanned from paper."
                    "||We hold the original as a hard copy.",
           digital="The original is digital.|There is no paper original.|It has only ever been digital."
                   "||We hold the original in electronic form only."),
    choice("region", "the region is {}", "Europe|Asia|Africa",
           "The work takes place in {}.|It applies to {}.|The region is {}.||It covers our business in {}."),
    either("appendix", "an appendix is {}",
           included="It has an appendix.|An appendix is included.|See also the appendix.||It ends with an appendix.",
           not_included="It has no appendix.|No appendix is included.|We left out the appendix."
                        "||It comes without an appendix."),
    either("invoice", "the work is {}",
           invoiced="The work has been invoiced.|The invoice has gone out.|We have sent the invoice."
                    "||Billing is done.",
           not_invoiced="The work has not been invoiced.|No invoice has gone out.|We have yet to send the invoice."
                        "||Billing has not begun."),
)
# fmt: on

JOB = Job(
    "filing",
    "document",
    f"The folder {INBOX} on the drive holds {{count}} documents, each with a cover note. Move each one into exactly "
    "one of these folders: {answers}.",
    _ATTRIBUTES,
    ("the author's, in the contacts", f"the client's, in {directory.CLIENTS_FILE}"),
)

_TITLES = ("Cover note for document {}", "Document {}: cover note", "Filing note for document {}")
_CLIENT = ("The client is {}.", "It was prepared for {}.", "It belongs to the {} account.")
_UNSEEN_CLIENT = ("We drew it up for {}.", "{} is the client concerned.")
_MATTER = (("client", "topic"), ("value", "region", "invoice"))
_STATUS = (("version", "language", "appendix"), ("signature", "review"))
_HANDLING = (("access", "personal data"), ("retention", "original"))


def write(stream: Stream, number: int, row: Row, client: str, author: str, unseen: bool) -> tuple[str, str]:
    """The path and content of a document."""
    value = str(10 * row[0] + stream.between(1, 9))
    sentences = sentences_by_name(stream, _ATTRIBUTES, row, unseen, value)
    if client:
        sentences["client"] = stream.pick(_UNSEEN_CLIENT if unseen else _CLIENT).format(client)
    parts = [
        f"# {stream.pick(_TITLES).format(number)}\nAuthor: {author}",
        f"{sentences['kind']} {paragraph(stream, sentences, *_MATTER)}",
        paragraph(stream, sentences, *_STATUS),
        paragraph(stream, sentences, *_HANDLING),
    ]
    return f"{INBOX}/Document {number}.md", "\n\n".join(part for part in parts if part)
