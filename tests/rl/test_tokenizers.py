"""The token view with the tokenizers of other libraries. These need the `trl` extra, and download nothing."""

import gymnasium as gym
import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

import past_env


def byte_tokenizer():
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: number for number, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


@pytest.mark.parametrize("make", [byte_tokenizer, lambda: PreTrainedTokenizerFast(tokenizer_object=byte_tokenizer())])
def test_a_row_decodes_to_a_sentence_of_the_text_and_its_sender(make):
    tokenizer = make()
    env = gym.make("PastBench-Numeric-v0", family="preference", observation="tokens", tokenizer=tokenizer)
    observation, _ = env.reset(seed=0)
    assert env.observation_space["rows"].high.max() == 255
    sentence, sender = tokenizer.decode(observation["rows"][1, : observation["lengths"][1]].tolist()).split(" | ")
    assert sentence in env.episode.session.request
    assert sender == "user"
    assert past_env.fork(env).view.tokenizer is env.view.tokenizer
