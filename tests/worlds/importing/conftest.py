import pytest

from past_env.cli import main
from past_env.worlds.loading import load_world

from support import ZONE


@pytest.fixture
def imported(tmp_path):
    """Saves files, imports them (a name with a slash as its top folder), and returns the loaded world."""

    def run(files, *options, status=0, zone=ZONE):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        given = dict.fromkeys(str(tmp_path / name.split("/")[0]) for name in files)
        out = tmp_path / "out.yaml"
        who = ["--user", "Mara@acme.example", "--timezone", zone]
        assert main(["import", *given, *who, "--out", str(out), *options]) == status
        return status or load_world(out)

    return run
