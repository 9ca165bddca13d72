"""The keywords of the apprentice suite's numeric envs, checked once."""

import copy
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from past_env.core.errors import UnsupportedKeyword, UsageError, quoted, require_keyword, require_known
from past_env.envs.base import flag, whole_number
from past_env.envs.batched.layout import Layout
from past_env.families.apprentice.dials import FAMILIES, MAX_LEVEL, Dials
from past_env.families.apprentice.generator import Recipe, make_recipe
from past_env.families.apprentice.policy_data import family_of

_KEYWORDS = ("family", "split", "persistence", "policy", "max_level", "render_mode", *Dials.model_fields)


class Course(NamedTuple):
    """What an env plays until a reset changes it: a level, any fixed policy, and so a recipe for each family."""

    level: int
    policy: object
    recipes: tuple[Recipe, ...]


class Settings:
    """What an env was made with. It never changes, so copies of the env share it."""

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        for name in keywords:
            require_keyword(name, _KEYWORDS)
        given = {name: value for name, value in keywords.items() if value is not None}
        self.render_mode = given.pop("render_mode", None)
        if self.render_mode not in (None, "ansi", "human"):
            raise UnsupportedKeyword(f"'render_mode' should be 'ansi' or 'human', not {quoted(self.render_mode)}.")
        self.persistence = flag("persistence", given.pop("persistence", True))
        self.families = _read_families(given.pop("family", FAMILIES))
        self.split = given.pop("split", "train")
        level = given.pop("level", None)
        max_level = given.pop("max_level", None)
        policy = given.pop("policy", None)
        if "room" in given and "slots" not in given:
            raise UsageError("'room' counts the characters of a store of text. As arrays, its size is 'slots'.")
        self._dials = given

        self.first_course = self._course(level, policy)
        level = self.first_course.level
        self.max_level = level if max_level is None else whole_number("max_level", max_level)
        if not level <= self.max_level <= MAX_LEVEL:
            raise UsageError(f"'max_level' should be from the level, {level}, to {MAX_LEVEL}, not {self.max_level}.")
        recipes = list(self.first_course.recipes)
        for other_level in range(1, self.max_level + 1):
            for other_policy in [None] if policy is None else [policy, None]:
                with suppress(UsageError):  # The dials may not suit every level. A reset to such a level says why.
                    recipes += self._course(other_level, other_policy).recipes
        self.layout = Layout.fitting(recipes)

    def changed(self, course: Course, options: Mapping[str, Any]) -> Course:
        """The course with the `level` and `policy` that a reset's options give.

        `None` goes back to the level that the env was made with, or to drawn policies.
        """
        if "level" not in options and "policy" not in options:
            return course
        level = options.get("level", course.level)
        course = self._course(self.first_course.level if level is None else level, options.get("policy", course.policy))
        if course.level > self.max_level:
            raise UsageError(
                f"The spaces of this env fit levels up to {self.max_level}. Make it with max_level={course.level}."
            )
        needed = Layout.fitting(course.recipes)
        for name, size, room in zip(Layout._fields, needed, self.layout, strict=True):
            if size > room:
                raise UsageError(f"This policy needs {size} {name}, and the env has {room}. Raise 'max_level'.")
        return course

    def __deepcopy__(self, memo: dict[int, Any]) -> "Settings":
        return self

    def _course(self, level: object, policy: object) -> Course:
        families = self.families if policy is None else (family_of(policy),)
        if families[0] not in self.families:
            raise UsageError(f"The policy is for the family {families[0]}, which is not among those chosen.")
        recipes = tuple(make_recipe(family, self.split, policy, level=level, **self._dials) for family in families)
        return Course(recipes[0].dials.level, copy.deepcopy(policy), recipes)


def _read_families(family: object) -> tuple[str, ...]:
    names = list(family) if isinstance(family, Iterable) and not isinstance(family, str) else [family]
    for name in names:
        require_known("apprentice family", name, FAMILIES)
    if not names:
        raise UsageError("The list of families is empty. Leave it out to get them all.")
    return tuple(name for name in FAMILIES if name in names)
