"""The agent of the stored runs that need correcting. Its bytes are part of those runs, so leave it as it is."""

import past_env


class Stumbler:
    """Plays as `reference`, but first makes one call that fails."""

    def __init__(self, context, first="reply"):
        self._agent = past_env.load_agent("reference")(context)
        self._calls = {
            "reply": [{"name": "mail_reply", "arguments": {"id": "m99999", "body": "Done."}}],
            "midnight": [{"name": "calendar_list", "arguments": {"start": "2026-03-02", "end": "2026-03-02T24:00"}}],
        }[first]
        self._opening = None

    def act(self, observation):
        if self._calls:
            self._opening = observation
            return self._calls.pop()
        observation, self._opening = self._opening or observation, None
        return self._agent.act(observation)
