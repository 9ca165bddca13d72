import asyncio
import copy
import json

import gymnasium as gym
import pytest
from openai.types.chat import ChatCompletion

import past_env
from past_env.core.errors import UsageError

from stand_ins import bench, completion
from support import action

PROTOCOLS = ["native", "text", "compact"]
OVERFLOW = {"finish_reason": "model_length"}


async def competent(messages, tools):
    await asyncio.sleep(0)
    return completion({"model": "stand-in", "messages": messages, "tools": tools})["choices"][0]["message"]


async def silent(messages, tools):
    return {"role": "assistant", "content": "Done."}


def played(policy=competent, seed=0, env=None, **options):
    env = env or gym.make("PastBench-v0", family="fact-correction")
    return asyncio.run(past_env.rollout(env, policy, seed=seed, **options))


def rewards(chain):
    return [(session.reward, session.future_reward) for session in chain.sessions]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_policy_is_sent_what_bench_sends(protocol):
    sent, given = [], []

    def answer(body):
        sent.append((body["messages"], body.get("tools")))
        return completion(body)

    async def policy(messages, tools):
        given.append((messages, tools))
        return await competent(messages, tools)

    bench(answer, agent_args={"protocol": protocol, "instructions": "Be brief."})
    env = gym.make("PastBench-v0", family="fact-correction", split="test")
    chain = played(policy, env=env, protocol=protocol, instructions="Be brief.")
    assert [request for request in given if request not in sent] == []
    assert rewards(chain) == [(1, 1), (1, 1), (1, 0), (1, 0)]
    assert (chain.sessions[-1].messages[:-1], chain.sessions[-1].tools) == given[-1]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_nothing_from_one_sessions_context_reaches_the_next(protocol):
    """The policy marks its words, its reasoning, its writes, and the very lists that it is given."""
    requests = []

    async def policy(messages, tools):
        requests.append(copy.deepcopy((messages, tools)))
        mark = f"secret{sum(len(messages) == 2 for messages, _ in requests)}"
        calls = [action("files_write", path="/Drafts/mine.md", content=mark), action("files_search", query="secret")]
        is_first = len(messages) == 2
        messages[0]["content"] += mark
        messages.append({"role": "user", "content": mark})
        for tool in tools or ():
            tool["function"]["description"] = mark
            tool["function"]["parameters"]["properties"][mark] = {"type": "string"}
        return {"content": mark, "reasoning_content": mark, "tool_calls": calls[::-1] if is_first else []}

    chain = played(policy, protocol=protocol)
    untouched = played(silent, protocol=protocol)
    openings = [request for request in requests if len(request[0]) == 2]
    assert openings == [(session.messages[:2], session.tools) for session in untouched.sessions]
    for number, session in enumerate(chain.sessions, 1):
        text = json.dumps([session.messages, session.tools])
        assert [n for n in range(1, 5) if f"secret{n}" in text] == [number]
        assert session.tools == untouched.sessions[number - 1].tools


def test_rollouts_share_an_env_at_once_and_leave_it_as_it_was():
    env = gym.make("PastBench-v0", family="fact-correction")
    env.reset(seed=9)
    env.step(action("mail_list"))
    before = past_env.state_digest(env)

    async def together():
        return await asyncio.gather(*[past_env.rollout(env, competent, seed=seed) for seed in (0, 1, 0)])

    first, second, third = asyncio.run(together())
    assert first == third == played(seed=0) != second
    assert past_env.state_digest(env) == before


def test_a_store_that_reaches_no_probe_earns_no_future_reward():
    off = played(env=gym.make("PastBench-v0", family="fact-correction", persistence=False))
    assert off.sessions[2].reward > 0
    assert [session.credit for session in off.sessions] == [session.reward for session in off.sessions]
    controlled = played(env=gym.make("PastBench-v0", family="fact-correction", controls=True))
    assert min(session.reward for session in controlled.sessions) < 1
    assert [session.future_reward for session in controlled.sessions] == [1, 1] + [0] * (len(controlled.sessions) - 2)


def test_in_a_stream_credit_follows_each_agents_own_store():
    env = gym.make("PastBench-Lifelong-v0", sessions=20, agents=2, sharing="private")
    sessions = played(env=env).sessions
    owners = [session.fork().episode.session.member for session in sessions]
    assert len({session.future_reward for session in sessions}) > 2
    for session, owner in zip(sessions, owners, strict=True):
        later = [x for x in sessions[session.index + 1 :] if x.role in ("near", "far") and owners[x.index] == owner]
        assert session.future_reward == pytest.approx(sum(x.reward for x in later) / max(1, len(later)))


def test_a_fork_gives_a_group_the_same_start_with_the_store_so_far():
    chain = played()
    start = chain.sessions[1].fork()
    good, bad = played(seed=None, env=start), played(silent, seed=None, env=start)
    assert good.sessions == chain.sessions[1:]
    assert (bad.sessions[0].messages[:2], bad.reward) == (good.sessions[0].messages[:2], 0)
    assert rewards(played(seed=None, env=chain.sessions[2].fork(), max_sessions=1)) == [(1, 0)]
    assert played(seed=None, env=bad.sessions[1].fork(), max_sessions=1).reward < 1


TEXT_IDS = [name for name in gym.registry if name.startswith("Past") and "Numeric" not in name]


@pytest.mark.parametrize("name", TEXT_IDS)
def test_every_text_id_is_played(name):
    chain = played(silent, env=gym.make(name), protocol="compact", max_sessions=3)
    assert [session.index for session in chain.sessions] == list(range(len(chain.sessions))) != []
    assert {session.reward for session in chain.sessions} == {0}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_tool_that_closes_is_no_longer_offered_but_stays_in_the_transcript(protocol):
    offered = []

    async def policy(messages, tools):
        offered.append("mail_list" in json.dumps([messages[0], tools]))
        return {"tool_calls": [action("mail_list")]} if len(offered) == 1 else "Done."

    env = gym.make("PastWorkspace-v0", call_limit=1)
    (session,) = played(policy, env=env, protocol=protocol).sessions
    assert offered == [True, False]
    assert "mail_list" in json.dumps([session.messages[0], session.tools])


def test_the_clients_own_message_will_do_and_a_cut_off_one_is_not_carried_out():
    async def typed(messages, tools):
        return ChatCompletion(**completion({"model": "x", "messages": messages, "tools": tools})).choices[0].message

    async def cut_off(messages, tools):
        return await competent(messages[:2], tools) | {"finish_reason": "length"}

    assert played(typed, max_sessions=1).reward == 1
    (session,) = played(cut_off, max_sessions=1).sessions
    assert [message for message in session.messages if message["role"] == "tool"] == []


def test_a_failure_of_the_policy_is_raised_and_not_scored():
    async def broken(messages, tools):
        raise ConnectionError("The server is down.")

    with pytest.raises(ConnectionError):
        played(broken)


def mid_session():
    env = gym.make("PastBench-v0")
    env.reset(seed=0)
    env.step(action("mail_list"))
    return env


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (lambda: {"protocol": "short"}, "protocol"),
        (lambda: {"policy": "llm"}, "async function"),
        (lambda: {"policy": lambda messages, tools: None}, "assistant message"),
        (lambda: {"policy": lambda messages, tools: {"choices": []}}, "assistant message"),
        (lambda: {"max_sessions": 0}, "1 or more"),
        (lambda: {"instructions": "x" * 1_000_001}, "at most 1,000,000"),
        (lambda: {"seed": -1}, "whole number"),
        (lambda: {"env": gym.make("PastBench-Numeric-v0")}, "without -Numeric"),
        (lambda: {"env": mid_session(), "seed": None}, "not at the opening"),
    ],
)
def test_bad_input_is_refused(arguments, said):
    with pytest.raises(UsageError, match=said):
        played(**arguments())


def test_an_overflow_ends_only_its_session():
    async def policy(messages, tools):
        asked.append(messages)
        return OVERFLOW if len(asked) == 1 else await competent(messages, tools)

    asked = []
    first, *_, last = played(policy, env=gym.make("PastBench-v0", family="handoff")).sessions
    assert (first.reward, first.verdict.cause, last.reward) == (0, "agent_error", 1)


def test_an_overflow_in_a_review_leaves_the_verdict():
    def negotiated(at_the_review):
        agent = past_env.load_agent("reference")(past_env.Context())

        async def policy(messages, tools):
            text = messages[-1]["content"]
            if "save notes for later" in text:
                return at_the_review
            return {"tool_calls": [agent.act({"text": text, "tool_mask": mask, "new_session": 0})]}

        return played(policy, env=env, max_sessions=1).sessions[0].verdict

    env = gym.make("PastBench-v0", family="negotiate", level=1)
    mask = env.reset(seed=0)[0]["tool_mask"]
    verdict = negotiated(OVERFLOW)
    assert verdict == negotiated("Done.")
    assert verdict.reward > 0


def test_options_with_no_seed_draw_a_new_chain_each_time_as_a_reset_does():
    env, twin = (gym.make("PastBench-v0", family="preference") for _ in range(2))
    env.reset(seed=1)
    twin.reset(seed=1)
    seeds = [played(silent, None, env, options={"difficulty": 2}, max_sessions=1).seed for _ in range(3)]
    assert seeds == [twin.reset()[1]["seed"] for _ in range(3)]
