"""This needs the `vector` extra, and downloads its model."""

from stand_ins import bench
from support import chains_of


def test_the_vector_design_recalls_the_few_notes_that_bear_on_a_request(tmp_path):
    """The store of `waiver` has more notes than are recalled, and the stand-in goes by the prompt alone."""
    summary = bench(memory="vector", family=["preference", "waiver"], seeds=2, out=tmp_path)
    assert (summary["families"]["preference"]["pass_on"], summary["warnings"]) == (1, [])
    for chain in chains_of(tmp_path):
        for session in chain["sessions"] if (chain["family"], chain["arm"]) == ("waiver", "on") else ():
            recalled = session["trace"]["messages"][0]["content"].partition("oldest first\n")[2].splitlines()
            assert len(recalled) == 8 < len(session["notes"])
            assert all("Project" in note for note in recalled)
