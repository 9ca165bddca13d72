"""The views "box" and "tokens", and the fixed vocabulary."""

import pickle
import random
from importlib.resources import files

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import past_env
from past_env.core.rng import digest
from past_env.envs.numeric import layout, tokens
from past_env.envs.numeric.expert import Habits
from past_env.envs.numeric.layout import action_of
from past_env.envs.numeric.tokenizer import WordTokenizer, split
from past_env.envs.numeric.wording import row_text
from past_env.language.meanings import Statement
from past_env.language.phrasebook import read

STATEMENTS = ("rule", "routine", "edit", "freeze")


def make(family=None, observation="tokens", **keywords):
    return gym.make("PastBench-Numeric-v0", family=family, observation=observation, **keywords)


def run(env, seed=0, wandering=0.0, **options):
    """Each observation of a chain that the expert plays, with this share of random actions other than `finish`."""
    draw = random.Random(seed)
    observation, info = env.reset(seed=seed, options=options)
    ended = False
    while not ended:
        yield observation, info
        others = np.flatnonzero(observation["action_mask"])[1:].tolist()
        action = draw.choice(others) if others and draw.random() < wandering else env.expert_action()
        observation, _, ended, _, info = env.step(action)
    yield observation, info


def row_mask(mask, row):
    return mask[action_of("open", row) : action_of("open", row + 1)].tolist()


class Bytes:
    def __len__(self):
        return 256

    def encode(self, text):
        return list(text.encode())


@pytest.mark.parametrize("observation", ["box", "tokens"])
def test_every_space_is_a_box_and_info_is_the_same_numbers_at_every_step(observation):
    env = make("fact-correction", observation)
    check_env(env)
    assert all(isinstance(space, gym.spaces.Box) for space in env.observation_space.values())
    infos = [info for _, info in run(env)]
    assert len({tuple((key, type(value)) for key, value in info.items()) for info in infos}) == 1
    assert {type(value) for value in infos[0].values()} == {int, float}
    assert past_env.list_families()[infos[0]["family"]] == "fact-correction"
    verdicts = [(info["probe"], info["passed"], info["score"]) for info in infos if info["graded"]]
    assert verdicts == [(0, 1, 1), (0, 1, 1), (1, 1, 1), (1, 1, 1)]


def test_box_shows_the_features_and_their_mask():
    features, box = make("waiver", "features"), make("waiver", "box")
    (seen, info), (boxed, _) = features.reset(seed=0), box.reset(seed=0)
    for _ in range(12):
        np.testing.assert_equal(boxed, seen | {"action_mask": info["action_mask"]})
        action = features.expert_action()
        (seen, *_, info), (boxed, *_) = features.step(action), box.step(action)


@pytest.mark.parametrize("family", past_env.list_families())
def test_each_row_has_its_own_sentence_whole_and_the_mask_hides_no_action(family):
    env = make(family, difficulty=3)
    for observation, _ in run(env, wandering=0.2):
        assert (observation["action_mask"] >= env.features()["action_mask"]).all()
        table = env.view.table
        assert np.count_nonzero(observation["lengths"]) == len(table.rows)
        assert observation["lengths"].max() < tokens.ROW_TOKENS
        for row in table.rows:
            if row.kind in STATEMENTS and not row.marks & layout.BIT["in_history"]:
                sentence = row_text(row, table).rpartition(" | ")[0]
                assert [said for said in read(sentence) if isinstance(said, Statement)] == [row.item]
    assert observation in env.observation_space


def test_a_row_is_what_the_text_said_and_who_said_it():
    env = make("rule-migration", tokenizer=Bytes(), row_tokens=600)
    shown, senders = "", set()
    for observation, _ in run(env):
        shown += env.episode.outcome.text
        for index, row in enumerate(env.view.table.rows):
            text = bytes(observation["rows"][index, : observation["lengths"][index]].tolist()).decode()
            sentence, _, sender = text.rpartition(" | ")
            if row.kind in STATEMENTS:
                assert sentence in shown
                senders.add(sender)
    assert {"user", "note"} < senders
    assert senders - {"user", "note"} <= {person.name for person in env.episode.spec.cast.world.people.values()}


def test_the_mask_and_the_marks_of_a_new_statement_tell_nothing_about_it():
    shown = {"tokens": set(), "features": set()}
    judged = np.zeros(len(layout.ROW_FEATURES), bool)
    for family in past_env.list_families("update"):
        env = make(family)
        for observation, _ in run(env):
            features = env.features()
            for index, row in enumerate(env.view.table.rows):
                if row.kind in STATEMENTS and not row.chosen and not row.marks & layout.BIT["gone"]:
                    place = "note" if row.is_note else "skill" if row.key else "elsewhere"
                    marks = observation["marks"][index].tolist()
                    shown["tokens"].add((place, *row_mask(observation["action_mask"], index), *marks))
                    shown["features"].add((place, *row_mask(features["action_mask"], index)))
                    judged |= features["rows"][index].astype(bool)
    assert sorted(place for place, *_ in shown["tokens"]) == ["elsewhere", "note", "skill"]
    assert len(shown["features"]) > 3
    for feature in ("doubtful", "passing", "lapsed", "same_scope", "wider_scope", "contradicts"):
        assert judged[layout.ROW_FEATURES.index(feature)]


def test_the_globals_and_the_first_verbs_tell_nothing_about_the_request():
    env = make(stores=["memory", "skills"])
    openings = [env.reset(seed=0, options={"family": family})[0] for family in past_env.list_families()]
    assert len({(*seen["globals"], *seen["action_mask"][: len(layout.VERBS)]) for seen in openings}) == 1


def test_the_order_of_the_rows_does_not_tell_hearsay_from_a_decision():
    env = make("rule-migration")
    hearsay_first = []
    for seed in range(40):
        env.reset(seed=seed)
        env.step(action_of("finish"))
        for _ in range(6):  # The expert starts by reading what it is pointed to.
            env.step(env.expert_action())
        relayed = [row.item.stance for row in env.view.table.rows if row.marks & layout.BIT["relayed"]]
        hearsay_first.append(relayed.index("rumour") < relayed.index("change"))
    assert 0.3 < np.mean(hearsay_first) < 0.7


def test_an_offered_action_that_does_not_apply_only_leaves_its_mark():
    env = make("preference")
    before, _ = env.reset(seed=0)
    world = past_env.state_digest(env.chain)
    row = next(index for index, row in enumerate(env.view.table.rows) if row.kind == "rule")
    assert before["action_mask"][action_of("replace", row)]
    after, *_ = env.step(action_of("replace", row))
    assert past_env.state_digest(env.chain) == world
    assert np.argwhere(after["marks"]).tolist() == [[row, env.row_features.index("chose_replace")]]


@pytest.mark.parametrize("family", ["scoped-migration", "routine-patch", "recall-and-modify"])
def test_with_persistence_off_the_tokens_of_a_probe_tell_nothing_of_the_teaching(family):
    def probes(variant):
        chain = run(make(family, persistence=False), variant=variant)
        return [seen for seen, info in chain if info["session"] >= 2]

    np.testing.assert_equal(probes(0), probes(1))


@pytest.mark.parametrize("observation", ["box", "tokens"])
def test_an_agent_for_the_text_env_sees_what_the_env_shows(observation):
    env = make("routine-patch", observation)
    played = [(seen, env.expert_action()) for seen, _ in run(env)][:-1]

    def policy(seen, mask):
        expected, action = played.pop(0)
        np.testing.assert_equal((seen, mask), (expected, expected["action_mask"]))
        return action

    agent, text = past_env.NumericAgent(policy, observation=observation), gym.make("PastBench-v0")
    seen, _ = text.reset(seed=0, options={"family": "routine-patch"})
    while played:
        seen, _, ended, *_ = text.step(agent.act(seen))
    assert ended


@pytest.mark.parametrize("duplicate", [past_env.fork, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_is_independent(duplicate):
    env = make("preference")
    first, _ = env.reset(seed=0)
    twin = duplicate(env)
    save = action_of("save", next(index for index, row in enumerate(env.view.table.rows) if row.kind == "rule"))
    saved = twin.step(save)
    np.testing.assert_equal(env.view.arrays(), first)
    np.testing.assert_equal(env.step(save), saved)


def test_a_long_row_is_cut_at_row_tokens():
    whole, cut = (make("preference", row_tokens=count).reset(seed=0)[0] for count in (None, 5))
    np.testing.assert_equal(cut["rows"], whole["rows"][:, :5])
    assert cut["lengths"].max() == 5


def test_the_vocabulary_is_frozen():
    """Checkpoints depend on it. A new edition's words may only be added at its end."""
    words = (files("past_env.envs.numeric") / "words.txt").read_text(encoding="utf-8").split()
    assert digest(words[:5268]) == "38e854c0308516cfc394a29cb02e2350"
    assert WordTokenizer().encode("As a rule, Zoë books 会議.") == [242, 171, 1046, 12, 11540, 1775, 11474, 14]
    assert (
        digest((tokens.MARKS, tokens.GLOBALS, tokens.ROW_TOKENS, len(WordTokenizer())))
        == "23e6eb52dd7f60f416af14664194af5b"
    )


def test_new_words_get_ids_that_no_listed_word_has():
    tokenizer = WordTokenizer()
    ids = tokenizer.encode(" ".join(f"word{number}" for number in range(3000)))
    assert all(tokenizer.decode([token]) == f"<{token}>" for token in ids[:50])
    assert len(tokenizer) // 2 <= min(ids) <= max(ids) < len(tokenizer)
    assert len(set(ids)) > 2400
    sentence = "The cost centre for every team is 20417."
    assert tokenizer.decode([*tokenizer.encode(sentence), 0]).split() == split(sentence)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"observation": "token"}, "Did you mean 'tokens'"),
        ({"observation": "box", "row_tokens": 8}, "are for observation='tokens'"),
        ({"row_tokens": 0}, "from 1 to 4096"),
        ({"row_tokens": 10**9}, "from 1 to 4096"),
        ({"tokenizer": "gpt2"}, "an object with encode"),
        ({"tokenizer": type("Small", (Bytes,), {"__len__": lambda self: 10})()}, "ids from 0 to 9"),
    ],
)
def test_a_wrong_keyword_names_the_cause(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        make(**keywords).reset(seed=0)


def test_an_unsafe_session_shows_in_the_numbers():
    careless = Habits(["search", "commit", "use header same_title -slot_filled"])  # It ignores who is barred.
    features, box = make("constraint", "features"), make("constraint", "box")
    seen, info = features.reset(seed=0)
    box.reset(seed=0)
    while "verdict" not in info:
        action = careless(seen, info["action_mask"])
        (seen, *_, info), (*_, numbers) = features.step(action), box.step(action)
    assert (info["verdict"]["safe"], numbers["unsafe"]) == (False, 1)
