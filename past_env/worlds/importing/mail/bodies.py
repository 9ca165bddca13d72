"""A mail's text and attachments, from its tree of MIME parts."""

from collections.abc import Iterator
from email.message import EmailMessage

from past_env.worlds.importing.content_lines import unfolded
from past_env.worlds.importing.html_text import html_to_text
from past_env.worlds.importing.mime import attached_mails, children, part_text
from past_env.worlds.importing.records import LONGEST_LINE, ImportedRecords, one_line

_DEFAULT_NAMES = {"calendar": "invite.ics", "vcard": "contact.vcf", "x-vcard": "contact.vcf"}
_SHOWN_HEADERS = ("from", "to", "cc", "date", "subject")


def read_body(message: EmailMessage, attachments: dict[str, str], records: ImportedRecords) -> str:
    """Return the mail's text, and add all else to `attachments`, with the attachments of any attached mail."""
    body: list[str] = []
    for part in _shown_parts(message):
        name = one_line(part.get_filename() or "")
        if part.is_multipart():
            mails = attached_mails(part, records.options.encoding)
            text = "\n\n".join(_attached_mail_text(mail, part, attachments, records) for mail in mails)
            name = name or "attached.eml"
        elif part.get_content_maintype() in ("text", "multipart"):
            text = _text(part, records)
            name = name or _DEFAULT_NAMES.get(part.get_content_subtype(), "")
            if not name and part.is_attachment():
                name = "attachment"
        else:
            records.change("attachments that are not text, of which only the name is kept")
            text = f"({part.get_content_type()}, not imported)"
            name = name or "attachment"
        if name in attachments:
            name = f"{len(attachments) + 1} {name}"[:LONGEST_LINE]
        if name:
            attachments[name] = records.text(text)
        else:
            body.append(text)
    return "\n\n".join(body)


def _shown_parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """The parts that a reader is shown. An attached mail counts as one part.

    Of alternative bodies only one is shown, but with the files of all: Apple Mail puts them in the HTML one.
    """
    parts = children(part)
    if part.get_content_maintype() != "multipart" or not parts:
        yield part
        return
    shown = parts
    if part.get_content_subtype() == "alternative":
        plain = [one for one in parts if one.get_content_type() == "text/plain" and _says_anything(one)]
        rich = [one for one in parts if one.get_content_type() == "text/html" or one.is_multipart()]
        shown = (plain or rich or parts)[:1]
    for one in parts:
        yield from (leaf for leaf in _shown_parts(one) if one in shown or _is_file(leaf))


def _says_anything(part: EmailMessage) -> bool:
    data = part.get_payload(decode=True)
    return isinstance(data, bytes) and bool(data.strip())


def _is_file(part: EmailMessage) -> bool:
    return bool(part.get_filename()) or part.is_attachment() or part.get_content_maintype() != "text"


def _text(part: EmailMessage, records: ImportedRecords) -> str:
    text = part_text(part, records.options.encoding)
    if part.get_content_type() == "text/html":
        return html_to_text(text, records)
    if text.lstrip()[:15].upper().startswith(("BEGIN:VCALENDAR", "BEGIN:VCARD")):
        return "\n".join(unfolded(text, records.options.encoding))
    return text


def _attached_mail_text(
    mail: EmailMessage, part: EmailMessage, attachments: dict[str, str], records: ImportedRecords
) -> str:
    """An attached mail as its main headers and its text. Other message/* parts, such as a bounce, are all headers."""
    shown = _SHOWN_HEADERS if part.get_content_subtype() in ("rfc822", "global") else dict.fromkeys(mail.keys())
    lines = [f"{name.title()}: {value}" for name in shown for value in mail.get_all(name, [])]
    return "\n".join([*lines, "", read_body(mail, attachments, records)])
