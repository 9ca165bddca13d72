import asyncio
import json
import runpy
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import pytest
import torch
import trl
from tokenizers import ByteLevelBPETokenizer
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM
from transformers.utils import get_json_schema

import past_env

from manual import blocks
from stand_ins import completion, serving
from support import ROOT


def small_tokenizer():
    """With a real vocabulary, the logits of so long a prompt would take minutes."""
    pieces = ByteLevelBPETokenizer()
    text = json.dumps(past_env.tools(past_env.WorkspaceEnv()))
    pieces.train_from_iterator([text], vocab_size=1000, special_tokens=["<pad>", "<|im_start|>", "<|im_end|>"])
    return PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, pad_token="<pad>", eos_token="<|im_end|>")


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A model with random weights, its tokenizer, and a configuration to train it with."""
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    torch.set_num_threads(1)
    tokenizer = small_tokenizer()
    tokenizer.chat_template = (Path(trl.__file__).parent / "chat_templates/qwen3.jinja").read_text("utf-8")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "head_dim": 4, "num_hidden_layers": 1}
    sizes |= {"vocab_size": len(tokenizer), "num_attention_heads": 1, "num_key_value_heads": 1}
    model = Qwen3ForCausalLM(Qwen3Config(**sizes))
    config = {"max_steps": 3, "per_device_train_batch_size": 2, "num_generations": 2, "max_completion_length": 600}
    config |= {"output_dir": str(tmp_path), "use_cpu": True, "bf16": False, "logging_steps": 1, "save_strategy": "no"}
    return model, tokenizer, config


@pytest.mark.parametrize("adapter", ["trl_arguments", "trl_chain_arguments"])
def test_the_example_of_the_manual_trains(tiny, adapter):
    model, tokenizer, config = tiny
    config |= {"max_steps": 1, "max_completion_length": 4, "report_to": "none"}
    trainers = []

    def trainer(*arguments, **keywords):
        trainers.append(trl.GRPOTrainer(*arguments, processing_class=tokenizer, **keywords))
        return trainers[0]

    (example,) = [code for code in blocks(ROOT / "docs/training-language-models.md", "py") if adapter in code]
    small = SimpleNamespace(**{adapter: partial(getattr(past_env, adapter), seeds=2)})
    names = {"past_env": small, "GRPOTrainer": trainer, "model": model}
    names["GRPOConfig"] = lambda **given: trl.GRPOConfig(**given | config)
    with serving() as url:
        exec(example, names | {"NAME": "stand-in", "URL": url})
    assert trainers[0].state.global_step == 1


def test_trl_reads_the_same_tools_from_the_methods():
    env = past_env.trl_arguments("idle", seeds=1)["environment_factory"]()
    for tool in past_env.tools(past_env.WorkspaceEnv()):
        ours, theirs = tool["function"], get_json_schema(getattr(env, tool["function"]["name"]))["function"]
        assert (theirs["name"], theirs["description"]) == (ours["name"], ours["description"])
        assert theirs["parameters"].get("required", []) == ours["parameters"]["required"]
        for name, field in ours["parameters"]["properties"].items():
            assert theirs["parameters"]["properties"][name].items() >= field.items()


def perfect_sessions(family, protocol):
    async def policy(messages, tools):
        return completion({"model": "stand-in", "messages": messages, "tools": tools})["choices"][0]["message"]

    return asyncio.run(past_env.rollout(gym.make("PastBench-v0", family=family), policy, 0, protocol=protocol)).sessions


def written(message):
    """An assistant message as a model would write it."""
    calls = [call["function"] for call in message.get("tool_calls", ())]
    tagged = [f'<tool_call>\n{{"name": "{x["name"]}", "arguments": {x["arguments"]}}}\n</tool_call>' for x in calls]
    return message["content"] + "\n".join(tagged) + "<|im_end|>"


def batch_of(tokenizer, input_ids, replies):
    answers = tokenizer(replies, padding=True, padding_side="right", return_tensors="pt")
    return torch.cat([input_ids, answers["input_ids"]], dim=1)


def test_the_real_trainer_takes_steps_and_learns_from_what_a_reader_makes_of_a_note(tiny):
    """The model has random weights, so in two of its three steps one rollout is made to save the rule and work."""
    model, tokenizer, config = tiny
    before = model.lm_head.weight.detach().clone()
    calls = [call for x in perfect_sessions("preference", "native")[0].messages for call in x.get("tool_calls", ())]
    said = [written({"content": "", "tool_calls": calls}), "Done.<|im_end|>"]
    with serving() as url:
        reader, chains = {"model": "stand-in", "base_url": url}, {"family": "preference", "seeds": 1}
        config["max_completion_length"] = 2000
        trainer = runpy.run_path(str(ROOT / "agents/grpo.py"))["trainer"](model, tokenizer, reader, chains, **config)

        def generate(input_ids, real=model.generate, **options):
            if trainer.state.global_step == 2:
                return real(input_ids=input_ids, **options, max_new_tokens=4)
            return batch_of(tokenizer, input_ids, said[-len(input_ids) :])

        trainer.train_dataset, model.generate = trainer.train_dataset.select([0, 0]), generate
        trainer.train()
    assert [entry["reward"] for entry in trainer.state.log_history if "reward" in entry] == [0.5, 0.5, 0]
    assert not torch.equal(before, model.lm_head.weight)


def chain_trainer(tiny, protocol, **changes):
    model, tokenizer, config = tiny
    tokenizer.chat_template = (Path(trl.__file__).parent / "chat_templates/qwen2_5.jinja").read_text("utf-8")
    arguments = past_env.trl_chain_arguments(family="preference", seeds=1, protocol=protocol)
    config = trl.GRPOConfig(**config | {"report_to": "none", "shuffle_dataset": False, **changes})
    return trl.GRPOTrainer(model, processing_class=tokenizer, args=config, **arguments)


def play_perfectly(trainer, sessions, idle_second=False):
    """Give the model's place to a script. With `idle_second`, the second rollout of a batch does nothing."""
    tokenizer, batches = trainer.processing_class, []

    def generate(input_ids, **options):
        batches.append(len(input_ids))
        replies = []
        for text in tokenizer.batch_decode(input_ids):
            (session,) = [x for x in sessions if x.messages[1]["content"] in text]
            said = [written(message) for message in session.messages if message["role"] == "assistant"]
            replies.append(said[text.count("<|im_start|>assistant") - 1])
        return batch_of(
            tokenizer, input_ids, [replies[0], "Done.<|im_end|>"] if idle_second and replies[1:] else replies
        )

    trainer.model.generate = generate
    return batches


def test_the_real_trainer_takes_steps_on_whole_chains(tiny):
    """The model has random weights, so a script plays one rollout of each group, and the other does nothing."""
    trainer = chain_trainer(tiny, "compact", max_steps=4)
    before = trainer.model.lm_head.weight.detach().clone()
    play_perfectly(trainer, perfect_sessions("preference", "compact"), idle_second=True)
    trainer.train()
    logged = [entry for entry in trainer.state.log_history if "reward" in entry]
    assert [entry["reward"] for entry in logged] == [1, 1, 0.5, 0.5]
    assert min(entry["grad_norm"] for entry in logged) > 0
    assert not torch.equal(before, trainer.model.lm_head.weight)


@pytest.mark.parametrize("protocol", ["native", "compact"])
def test_a_rollout_holds_one_session_as_the_template_writes_it_and_trains_only_the_models_tokens(tiny, protocol):
    trainer, sessions = chain_trainer(tiny, protocol), perfect_sessions("preference", protocol)
    tokenizer, batches = trainer.processing_class, play_perfectly(trainer, sessions)
    found = trainer.rollout_func([trainer.train_dataset[1]["prompt"]] * 2, trainer)
    messages = sessions[1].messages
    own = [token for token, kept in zip(found["completion_ids"][1], found["env_mask"][1], strict=True) if kept]
    assert tokenizer.decode(own) == "".join(written(x) for x in messages if x["role"] == "assistant")
    for call in [call["function"] for message in messages for call in message.get("tool_calls", ())]:
        call["arguments"] = json.loads(call["arguments"])
    whole = tokenizer.apply_chat_template(messages, tools=sessions[1].tools, tokenize=False)
    assert tokenizer.decode(found["prompt_ids"][1] + found["completion_ids"][1]) == whole.rstrip()
    assert (found["credit"], batches[0], batches[-1]) == ([2, 2], 1, 2)


def test_a_context_too_small_for_the_first_request_stops_the_trainer(tiny):
    trainer = chain_trainer(tiny, "native")
    trainer.model.config.max_position_embeddings = 100
    with pytest.raises(ValueError, match="context holds 100"):
        trainer.train()
