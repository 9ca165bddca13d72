"""Every array env under the common libraries. These need the `rl` extra, torchrl, tianshou and minari[create,hdf5]."""

import gymnasium as gym
import minari
import numpy as np
import pytest
import torch
from gymnasium.wrappers import FlattenObservation, TransformObservation
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from tensordict.nn import TensorDictModule
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net
from torchrl.envs import GymEnv
from torchrl.envs.utils import check_env_specs

import past_env  # noqa: F401 (it registers the ids)

ENVS = {
    "box": ("PastBench-Update-Numeric-v0", {"observation": "box"}),
    "tokens": ("PastBench-Update-Numeric-v0", {"observation": "tokens", "row_tokens": 32}),
    "apprentice": ("PastBench-Apprentice-Numeric-v0", {"level": 1, "sessions": 2}),
}
every_env = pytest.mark.parametrize(("env_id", "keywords"), ENVS.values(), ids=ENVS)


def weights_of(module):
    return torch.cat([weights.detach().flatten() for weights in module.parameters()])


@every_env
@pytest.mark.filterwarnings("ignore:.*rgb_array")  # It asks every env for pictures first.
@pytest.mark.parametrize("algorithm", [PPO, MaskablePPO])
def test_stable_baselines3_trains(env_id, keywords, algorithm):
    envs = make_vec_env(env_id, 2, seed=0, env_kwargs=keywords)
    model = algorithm("MultiInputPolicy", envs, n_steps=128, batch_size=128, n_epochs=1, seed=0)
    before = weights_of(model.policy)
    model.learn(256)
    assert weights_of(model.policy).isfinite().all()
    assert not weights_of(model.policy).equal(before)
    if algorithm is MaskablePPO:
        buffer = model.rollout_buffer
        assert np.take_along_axis(buffer.observations["action_mask"], buffer.actions.astype(int), axis=-1).all()
        assert model.ep_info_buffer  # A chain has ended, and the next has begun.


@every_env
def test_torchrl_plays_a_whole_chain_as_gymnasium_does(env_id, keywords):
    env = GymEnv(env_id, categorical_action_encoding=True, **keywords)
    check_env_specs(env)
    env.set_seed(3)
    masked_random = TensorDictModule(
        lambda mask: torch.multinomial(mask.float(), 1).squeeze(-1), in_keys=["action_mask"], out_keys=["action"]
    )
    rollout = env.rollout(1000, masked_random)
    assert rollout["next", "terminated"][-1]

    plain = gym.make(env_id, **keywords)
    plain.reset(seed=3)  # TorchRL seeds an env by resetting it, and resets it again for the rollout.
    observation, _ = plain.reset()
    for step in rollout:
        np.testing.assert_equal({key: step[key].numpy() for key in observation}, observation)
        observation, reward, *_ = plain.step(step["action"])
        assert step["next", "reward"].item() == pytest.approx(reward)


@every_env
def test_tianshou_trains_with_the_mask(env_id, keywords):
    def make():
        """Tianshou looks for the mask under "mask", beside "obs"."""
        env = gym.make(env_id, **keywords)
        space = env.observation_space
        renamed = gym.spaces.Dict(obs=gym.spaces.flatten_space(space), mask=space["action_mask"])
        return TransformObservation(
            env, lambda seen: {"obs": gym.spaces.flatten(space, seen), "mask": seen["action_mask"]}, renamed
        )

    torch.manual_seed(0)
    np.random.seed(0)
    env, envs = make(), DummyVectorEnv([make, make])
    envs.seed(0)
    network = Net(state_shape=env.observation_space["obs"].shape, action_shape=env.action_space.n, hidden_sizes=[16])
    policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.5)
    algorithm = DQN(policy=policy, optim=AdamOptimizerFactory())
    buffer, before = VectorReplayBuffer(400, 2), weights_of(network)
    collector = Collector(algorithm, envs, buffer, exploration_noise=True)
    algorithm.run_training(
        OffPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=400,
            collection_step_num_env_steps=100,
            update_step_num_gradient_steps_per_sample=0.05,
            show_progress=False,
            verbose=False,
        )
    )
    assert not weights_of(network).equal(before)
    assert buffer.terminated.any()
    assert np.take_along_axis(buffer.obs.mask, buffer.act[:, None], axis=1).all()


@every_env
def test_minari_records_the_expert_with_its_masks_and_info(env_id, keywords, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    env = minari.DataCollector(gym.make(env_id, **keywords), record_infos=True)
    for arguments in ({}, {"seed": 2**64 - 1}, {"options": {"minari_autoseed": False}}):  # It draws seeds of 64 bits.
        env.reset(**arguments)
        while not env.step(env.unwrapped.expert_action())[2]:
            pass
    about = dict.fromkeys(("algorithm_name", "author", "author_email", "code_permalink", "description"), "a test")
    env.create_dataset("past/expert-v0", eval_env=env.env, **about)

    dataset = minari.load_dataset("past/expert-v0")
    assert dataset.total_episodes == 3
    for episode in dataset:
        again = dataset.recover_environment()
        shown = [again.reset(seed=episode.infos["seed"][0])[0], *(again.step(act)[0] for act in episode.actions)]
        np.testing.assert_equal(episode.observations, {key: [seen[key] for seen in shown] for key in shown[0]})
        assert episode.observations["action_mask"][np.arange(len(episode)), episode.actions].all()
        assert episode.rewards.sum() > 0


def test_stable_baselines3_trains_on_the_flattened_default_view():
    model = PPO("MlpPolicy", FlattenObservation(gym.make("PastBench-Update-Numeric-v0")), n_steps=64, seed=0)
    before = weights_of(model.policy)
    assert not weights_of(model.learn(64).policy).equal(before)
