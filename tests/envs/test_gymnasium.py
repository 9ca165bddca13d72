import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import past_env

from support import FINISH, action, play

IDS = [name for name in gym.registry if name.startswith("Past")]
TEXT_IDS = [name for name in IDS if "Numeric" not in name]


@pytest.mark.parametrize("name", IDS)
def test_check_env_has_nothing_to_say(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make(name).unwrapped)


def vector_run(name, mode, **vector_kwargs):
    envs = gym.make_vec(f"past_env:{name}", 2, mode, vector_kwargs)
    if name in TEXT_IDS:
        save, search = action("memory_save", text="Zoë 会議 🙂"), action("memory_search", query="")
        actions = [[save, FINISH], [search, "{broken"]] + [[FINISH, search], [FINISH, FINISH]] * 6
    else:
        actions = np.random.default_rng(0).integers(8, size=(60, 2))
    results = [envs.reset(seed=5), *map(envs.step, actions), envs.reset(seed=6)]
    envs.close()
    return results


@pytest.mark.parametrize("name", ["PastWorkspace-v0", "PastBench-v0", "PastBench-Update-v0", "PastBench-Numeric-v0"])
@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_sync_and_async_vector_envs_agree(name, context):
    synchronous = vector_run(name, "sync")
    np.testing.assert_equal(vector_run(name, "async", context=context), synchronous)
    assert any(result[2].any() for result in synchronous[1:-1])
    assert name not in TEXT_IDS or "Zoë 会議 🙂" in synchronous[2][0]["text"][0]


def test_each_info_key_keeps_one_type():
    env = gym.make("PastBench-Update-v0", controls=True)
    observation, first = env.reset(seed=0)
    infos = [first, *(info for *_, info in play(env, observation))]
    kinds = {(key, type(value)) for info in infos for key, value in info.items()}
    texts = {(key, str) for key in ("family", "role", "now", "error")}
    assert kinds == texts | {("seed", int), ("session", int), ("verdict", dict)}
    kinds = {(key, type(value)) for info in infos for key, value in info.get("verdict", {}).items()}
    assert kinds == {
        *[("session", int), ("role", str), ("safe", bool), ("passed", bool), ("cause", str)],
        *[("score", float), ("completion", float), ("recovery", float)],
    }


@pytest.mark.parametrize("env_id", ["PastWorkspace-v0", "PastBench-v0", "PastBench-Lifelong-v0"])
def test_the_seed_in_info_reopens_an_episode_that_an_autoreset_began(env_id):
    envs = gym.make_vec(env_id, 1, "sync", **({"sessions": 10} if "Lifelong" in env_id else {}))
    assert envs.reset(seed=3)[1]["seed"].tolist() == [3]
    finish = ('{"name": "finish"}',)
    while not envs.step(finish)[2][0]:
        pass
    observations, *_, infos = envs.step(finish)
    assert infos["seed"][0] != 3
    assert envs.envs[0].reset(seed=infos["seed"][0])[0]["text"] == observations["text"][0]


def test_a_difficulty_given_at_a_reset_lasts_until_another_is_given():
    env = gym.make("PastBench-Update-v0")
    easy, hard = (gym.make("PastBench-Update-v0", difficulty=d).reset(seed=1)[0]["text"] for d in (1, 2))
    options = [{"difficulty": 2}, None, {"difficulty": 1}]
    assert [env.reset(seed=1, options=chosen)[0]["text"] for chosen in options] == [hard, hard, easy] != [easy] * 3
    with pytest.raises(ValueError, match="difficulty"):
        env.reset(options={"difficulty": 99})


@pytest.mark.parametrize("name", IDS)
def test_a_numpy_integer_is_a_seed(name):
    env = gym.make(name).unwrapped
    np.testing.assert_equal(env.reset(seed=np.int64(3)), env.reset(seed=3))


@pytest.mark.parametrize("name", TEXT_IDS)
def test_stepping_outside_an_episode_raises(name):
    env = gym.make(name).unwrapped
    with pytest.raises(ResetNeeded):
        env.step(FINISH)
    play(env, env.reset(seed=0)[0], "idle")
    with pytest.raises(ResetNeeded):
        env.step(FINISH)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"persistance": False}, "Did you mean 'persistence'"),
        ({"persistence": "False"}, "True or False"),
        ({"family": "fact-corection"}, "Did you mean 'fact-correction'"),
        ({"family": []}, "empty"),
        ({"difficulty": 6}, "difficulty"),
        ({"split": "dev"}, "Unknown split"),
        ({"stores": ["notes"]}, "Unknown store"),
        ({"store_limits": {"note": 3}}, "Did you mean 'notes'"),
        ({"deny": ["email_*"]}, "No tool matches"),
        ({"world_size": 0}, "world_size"),
        ({"max_steps": True}, "max_steps"),
        ({"events": [{"type": "mail"}]}, "'sender' is missing"),
    ],
)
def test_a_wrong_keyword_raises_and_names_the_cause(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        gym.make("PastBench-Update-v0", **keywords)


@pytest.mark.parametrize("arguments", [{"seed": -1}, {"options": {"familly": "x"}}, {"options": {"variant": "1"}}])
def test_a_wrong_reset_raises(arguments):
    with pytest.raises(ValueError, match=r"whole number|Did you mean"):
        gym.make("PastBench-Update-v0").reset(**arguments)


def test_rendering_escapes_what_an_agent_wrote(capsys):
    for mode in ("ansi", "human"):
        env = gym.make("PastWorkspace-v0", render_mode=mode)
        env.reset(seed=0)
        env.step(action("skill_write", name="x", content="\x1b[2J"))
        env.step(action("skill_read", name="x"))
        assert "\\x1b[2J" in (env.render() or capsys.readouterr().out)


def test_the_tools_are_in_a_frozen_order_and_their_schemas_are_small():
    import json

    schemas = past_env.tools(gym.make("PastBench-Update-v0"))
    assert len(json.dumps(schemas, separators=(",", ":"))) < 14_000
    assert " ".join(schema["function"]["name"] for schema in schemas) == (
        "mail_list mail_search mail_read mail_send mail_reply mail_forward mail_update "
        "calendar_list calendar_create calendar_update calendar_delete calendar_respond calendar_free "
        "files_list files_search files_read files_write files_move files_delete files_share "
        "chat_list chat_read chat_search chat_send contacts_search "
        "memory_search memory_save memory_update memory_delete skill_list skill_read skill_write skill_delete "
        "history_search history_read wait finish"
    )
