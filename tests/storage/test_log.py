"""The log keeps every whole line, wherever it is torn."""

import json

import pytest

from past_env.storage.log import Log

VALUES = [{"text": "Zoë\n"}, {"list": [1, 2]}, {"last": True}]
LINES = [json.dumps(value).encode() + b"\n" for value in VALUES]
WHOLE = b"".join(LINES)


def values(path):
    return [line.data for line in Log(path).lines()]


def test_a_log_that_is_torn_at_any_byte_loses_only_its_last_line(tmp_path):
    path = tmp_path / "log"
    for length in range(len(WHOLE) + 1):
        path.write_bytes(WHOLE[:length])
        kept = VALUES[: WHOLE[: length + 1].count(b"\n")]  # A line that lacks only its end is whole.
        assert values(path) == kept
        assert path.read_bytes() == WHOLE[:length]
        log = Log(path)
        assert log.read_at(log.append(b'{"new": 1}\n')) == {"new": 1}
        assert values(path) == [*kept, {"new": 1}]


def test_a_log_as_an_editor_saves_it_is_read_and_added_to(tmp_path):
    (path := tmp_path / "log").write_bytes(b"\xef\xbb\xbf" + WHOLE.replace(b"\n", b"\r\n\r\n"))
    log = Log(path)
    assert [log.read_at(line.offset) for line in log.lines()] == VALUES
    log.append(LINES[0])
    assert values(path) == [*VALUES, VALUES[0]]


def test_damage_before_the_last_line_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "log").write_bytes(damaged := LINES[0] + b"\xff{\n" + b"\n" * 5000 + LINES[1])
    with pytest.raises(ValueError, match="line 2 is not JSON"):
        Log(path).append(LINES[2])
    assert path.read_bytes() == damaged
