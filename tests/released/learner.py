"""The learner of the stored study. Its bytes are part of that study, so leave it as it is."""

import past_env


class Learner:
    """Plays as `forgetful` until its first update, and as `reference` from then on."""

    def __init__(self, home):
        self._mark = home / "updated.txt"

    def update(self, batch):
        self._mark.write_text("yes")

    def agent(self):
        return past_env.load_agent("reference" if self._mark.exists() else "forgetful")
