"""What each of a chain's projects is about, so that its mail, files, meetings and chat tell one story."""

from typing import Any

from past_env.tasks.cast import Cast


def project_facts(cast: Cast) -> list[dict[str, Any]]:
    """For each project, the slots that its text can use, with its `lead` and any `threads` of its own."""
    if not cast.undertakings:
        return [{"project": name} for name in cast.projects]
    undertakings = cast.grammar["projects"]["project"]
    return [
        {**undertakings[number], "project": name, "lead": lead}
        for name, number, lead in zip(cast.projects, cast.undertakings, cast.bystanders[::3], strict=False)
    ]
