import asyncio
import json
import subprocess
import sys
from itertools import islice

import gymnasium as gym
import pytest
import torch
import typer
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoModelForCausalLM, LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

import past_env
from past_env.cli import main
from past_env.core.system.loading import load_module

from manual import examples
from support import ROOT

FILE = str(ROOT / "agents/finetune.py")
finetune = load_module(FILE)
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


@pytest.fixture(scope="module")
def sessions():
    return finetune.demonstration(gym.make("PastBench-v0", family="fact-correction"), "terse", 0)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, sessions):
    """The folder of a model with random weights, large enough that each token depends on all before it."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder, pieces = tmp_path_factory.mktemp("tiny"), ByteLevelBPETokenizer()
    pieces.train_from_iterator([json.dumps(sessions)], vocab_size=600, special_tokens=["<|im_start|>", "<|im_end|>"])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, eos_token="<|im_end|>")
    tokenizer.chat_template = TEMPLATE
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "initializer_range": 0.5}
    sizes |= {"vocab_size": len(tokenizer), "num_attention_heads": 2, "num_key_value_heads": 1}
    sizes["max_position_embeddings"] = 8192
    LlamaForCausalLM(LlamaConfig(**sizes, eos_token_id=tokenizer.eos_token_id)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(autouse=True)
def short_replies(monkeypatch):
    monkeypatch.setattr(finetune, "LONGEST_REPLY", 6)


def prompts(messages):
    return [messages[:place] for place, message in enumerate(messages) if message["role"] == "assistant"]


def encoded(model, text):
    return model.tokenizer.encode(text, add_special_tokens=False, return_tensors="pt")


def test_batched_replies_from_the_cache_are_those_of_transformers_own_generation(tiny, sessions):
    model, plain = finetune.Model(finetune.Recipe(tiny)), AutoModelForCausalLM.from_pretrained(tiny)
    asked = [messages for session in sessions for messages in prompts(session)]
    expected = []
    for messages in asked:
        prompt = encoded(model, model.text(messages, add_generation_prompt=True))
        written = plain.generate(prompt, max_new_tokens=6, do_sample=False)[0, prompt.shape[1] :]
        expected.append(model.tokenizer.decode(written, skip_special_tokens=True))
    sampler = finetune.Sampler(model)
    replies = [sampler.ask(messages) for messages in asked * 2]
    assert [reply.result() for reply in replies] == expected * 2
    assert len(set(expected)) > len(sessions)
    sampler.close()


def test_a_session_that_has_filled_the_context_is_finished(tiny, sessions):
    sampler = finetune.Sampler(finetune.Model(finetune.Recipe(tiny)))
    assert sampler.ask([sessions[0][0], {"role": "user", "content": "and so on " * 8192}]).result() == "finish()"
    sampler.close()


def test_the_loss_of_a_session_is_that_of_its_replies_alone(tiny, sessions):
    model, plain = finetune.Model(finetune.Recipe(tiny)), AutoModelForCausalLM.from_pretrained(tiny)
    expected = 0
    for messages in prompts(sessions[1]):
        prompt = encoded(model, model.text(messages, add_generation_prompt=True))
        reply = encoded(model, sessions[1][len(messages)]["content"] + "<|im_end|>")
        labels = torch.cat([torch.full_like(prompt, -100), reply], dim=1)
        expected += plain(torch.cat([prompt, reply], dim=1), labels=labels).loss.item() * reply.shape[1]
    assert model.loss(sessions[1])[0].item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("weight", [1, -1])
def test_a_step_moves_a_session_the_way_of_its_weight_and_merging_keeps_it(tiny, sessions, tmp_path, weight):
    model = finetune.Model(finetune.Recipe(tiny))
    before = model.loss(sessions[2])[0].item()
    finetune.Stage(model, tmp_path / "stage.pt").learn([(sessions[2], weight)], 1e-3)
    after = model.loss(sessions[2])[0].item()
    assert weight * (before - after) > 1
    model.merge()
    assert model.loss(sessions[2])[0].item() == pytest.approx(after, rel=1e-4)


def test_the_demonstrations_pass_and_only_notes_cross_their_sessions():
    assert past_env.bench("terse", family=finetune.FAMILIES, seeds=2)["overall"]["pass_on"] == 1
    for messages in islice(finetune.lessons(finetune.Recipe()), 17):
        assert json.dumps(messages).count("You are the assistant of") == 1
        assert "Error" not in json.dumps(messages[1:])


def test_saving_the_rule_has_the_advantage_and_probes_are_compared_only_from_one_store(sessions):
    env = gym.make("PastBench-v0", family="fact-correction")

    def played(replies):
        return asyncio.run(past_env.rollout(env, lambda *_: (replies or ["finish()"]).pop(0), 0, protocol="compact"))

    good = played([message["content"] for session in sessions for message in session[2::2]])
    bad = played([sessions[0][-1]["content"]])  # It does the first chore, and saves nothing.
    assert finetune.advantages([good, bad]) == [(good.sessions[0].messages, 0.5), (bad.sessions[0].messages, -0.5)]


def test_a_stopped_run_ends_as_an_unbroken_one_does_and_its_model_is_an_agent(tiny, tmp_path, monkeypatch):
    def train(out, **changes):
        finetune.main(tmp_path / out, tiny, ["preference"], **{"sessions": 3, "rounds": 1, "group": 2} | changes)
        return torch.load(tmp_path / out / "reward.pt")

    def stop_after_one_step(stage, *arguments, learn=finetune.Stage.learn):
        learn(stage, *arguments)
        stage.save()
        raise KeyboardInterrupt

    whole = train("whole")
    with monkeypatch.context() as patch:
        patch.setattr(finetune.Stage, "learn", stop_after_one_step)
        with pytest.raises(KeyboardInterrupt):
            train("stopped")
    torch.testing.assert_close(train("stopped")["adapters"], whole["adapters"], rtol=0, atol=0)
    assert [step["chains"] for step in whole["log"]] == [2]
    with pytest.raises(typer.BadParameter, match="was trained with"):
        train("whole", rank=4)
    with pytest.raises(typer.BadParameter, match="builds on fewer"):
        train("whole", sessions=4)

    measure = load_module(str(ROOT / "benchmarks/finetuning.py")).measured
    row = measure(tmp_path / "whole/reward.pt", tmp_path / "bench", family="preference", seeds=1)
    assert (row["chains"], row["pass_on"], row["unscored"], row["causes"].get("agent_error", 0)) == (1, 0, 0, 0)


def test_the_commands_of_the_manual_train_a_model_and_score_it(tiny, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (_, *training), (_, *scoring) = examples("finetune", {"runs/finetune": tmp_path})
    subprocess.run([sys.executable, *training, "--model", tiny, "--sessions", "2", "--rounds", "0"], check=True)
    assert main([*scoring, "--seeds", "1", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["sessions"], summary["unscored"], summary["overall"]["pass_on"]) == (4, 0, 0)

    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    load_module(str(ROOT / "benchmarks/served_model.py")).main(tmp_path)
    served = json.loads(capsys.readouterr().out)
    assert (served["model"], served["chains"], served["unscored"]) == (tiny, 2, 0)
