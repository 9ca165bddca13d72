"""The families of the suites that stand apart from the 26. Importing this registers them."""

from past_env.families import planning, tools
from past_env.families.lifelong.options import Options
from past_env.families.lifelong.stream import lifelong
from past_env.tasks.registry import ADDED

ADDED.update({family.name: family for family in (lifelong(Options()), *planning.FAMILIES, *tools.FAMILIES)})
