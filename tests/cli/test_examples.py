"""`past-env examples`."""

from past_env.cli import main

from support import ROOT


def contents(folder):
    paths = [path for name in ("agents", "worlds") for path in (folder / name).rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in paths if "__pycache__" not in path.parts}


def test_every_example_is_copied(tmp_path):
    assert main(["examples", str(tmp_path / "new/folder")]) == 0
    assert contents(tmp_path / "new/folder") == contents(ROOT)


def test_a_changed_file_is_named_and_replaced_only_when_asked(tmp_path, capsys):
    mine = tmp_path / "agents/custom_agent.py"
    main(["examples", str(tmp_path)])
    mine.write_text("# Mine.\n")
    (tmp_path / "worlds/outage.yaml").unlink()
    capsys.readouterr()

    assert main(["examples", str(tmp_path)]) == 0
    kept, copied = capsys.readouterr().out.splitlines()
    assert kept.startswith(f"Kept {mine}")
    assert copied.startswith("Copied 1 file ")
    assert mine.read_text() == "# Mine.\n"

    assert main(["examples", str(tmp_path), "--overwrite"]) == 0
    assert f"Replacing {mine}" in capsys.readouterr().out
    assert contents(tmp_path) == contents(ROOT)


def test_a_file_is_refused_as_the_folder(tmp_path, capsys):
    (tmp_path / "taken").write_text("Mine.")
    assert main(["examples", str(tmp_path / "taken")]) == 2
    assert "Not a directory" in capsys.readouterr().err
