"""The editions of the generated content. A published edition never changes, so figures and stored folders stay good."""

from typing import NamedTuple

DEFAULT_EDITION = 2
"""The edition of an environment that names none."""
FIRST_EDITION = 1
"""The edition of a stored folder that names none."""


class Edition(NamedTuple):
    """What sets one edition apart. The one generator asks for these by name, and never for the number."""

    number: int
    grammar: str
    """The folder in `language/grammar/` that holds its text."""
    in_paragraphs: bool = False
    """Whether statements stand together, with the small talk around them."""
    short_notes: bool = False
    """Whether a note that a chain starts with is worded again until an agent could have saved it."""
    real_titles: bool = False
    """Whether chores take their titles from the mail of an imported background, so that searches meet it."""
    strict_goals: bool = False
    """Whether goals check a given title, a yes or no and a share's role, and keep notes to the chore's people."""
    highest_difficulty: int = 3


EDITIONS = {
    edition.number: edition
    for edition in (
        Edition(1, "edition1"),
        Edition(
            2,
            "edition2",
            in_paragraphs=True,
            short_notes=True,
            real_titles=True,
            strict_goals=True,
            highest_difficulty=5,
        ),
    )
}
