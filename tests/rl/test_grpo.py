import json
import runpy
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
import trl
from tokenizers import ByteLevelBPETokenizer
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM
from transformers.utils import get_json_schema

import past_env

from manual import blocks
from stand_ins import serving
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


def test_the_example_of_the_manual_trains(tiny):
    model, tokenizer, config = tiny
    config = trl.GRPOConfig(**config | {"max_steps": 1, "max_completion_length": 4, "report_to": "none"})
    trainers = []

    def trainer(*arguments, **keywords):
        trainers.append(trl.GRPOTrainer(*arguments, processing_class=tokenizer, **keywords))
        return trainers[0]

    (example,) = blocks(ROOT / "docs/models.md", "py")
    small = SimpleNamespace(trl_arguments=partial(past_env.trl_arguments, seeds=2))
    with serving() as url:
        names = {"past_env": small, "GRPOTrainer": trainer, "model": model, "config": config}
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


def test_the_real_trainer_takes_steps_and_learns_from_what_a_reader_makes_of_a_note(tiny):
    """The model has random weights, so in two of its three steps one rollout is made to save the rule."""
    model, tokenizer, config = tiny
    before = model.lm_head.weight.detach().clone()
    with serving() as url:
        reader, chains = {"model": "stand-in", "base_url": url}, {"family": "opaque-routine", "seeds": 1}
        trainer = runpy.run_path(str(ROOT / "agents/grpo.py"))["trainer"](model, tokenizer, reader, chains, **config)
        rows = trainer.train_dataset
        ((name, content), *_) = json.loads(rows[1]["store"])["skills"].items()
        saving = json.dumps({"name": "skill_write", "arguments": {"name": name, "content": content}})
        said = [f"<tool_call>\n{saving}\n</tool_call><|im_end|>", "Done.<|im_end|>"]

        def generate(input_ids, real=model.generate, **options):
            if trainer.state.global_step == 2:
                return real(input_ids=input_ids, **options, max_new_tokens=4)
            answers = tokenizer(said[-len(input_ids) :], padding=True, padding_side="right", return_tensors="pt")
            return torch.cat([input_ids, answers["input_ids"]], dim=1)

        trainer.train_dataset, model.generate = rows.select([0, 0]), generate
        trainer.train()
    logged = [entry for entry in trainer.state.log_history if "reward" in entry]
    assert [(entry["reward_std"] > 0.2, entry["tools/call_frequency"]) for entry in logged] == [(True, 0.5)] * 2 + [
        (False, 0)
    ]
    assert not torch.equal(before, model.lm_head.weight)
