"""The batched peers of speed.py, run by their own Python. It reads a name a line, and prints seconds for one step.

Both peers get random actions, reset as their episodes end, and hand over new observations at every step.
"""

import os
import sys
import time
from collections.abc import Callable

os.environ["JAX_PLATFORMS"] = "cpu"

import envpool
import jax
import numpy as np
import xminigrid
from xminigrid.wrappers import GymAutoResetWrapper

ENVS = 1024


def xland(steps: int = 100) -> Callable[[], float]:
    """The whole rollout is one compiled scan, as XLand-MiniGrid is meant to be run. Compiling is not timed."""
    env, parameters = xminigrid.make("XLand-MiniGrid-R1-9x9")
    env = GymAutoResetWrapper(env)
    step_all = jax.vmap(env.step, in_axes=(None, 0, 0))

    def step(timestep, actions):
        timestep = step_all(parameters, timestep, actions)
        return timestep, (timestep.observation, timestep.reward)

    @jax.jit
    def rollout(timestep, key):
        key, own_key = jax.random.split(key)
        actions = jax.random.randint(own_key, (steps, ENVS), 0, env.num_actions(parameters))
        timestep, seen = jax.lax.scan(step, timestep, actions)
        return timestep, key, seen

    key = jax.random.key(0)
    timestep = jax.jit(jax.vmap(env.reset, in_axes=(None, 0)))(parameters, jax.random.split(key, ENVS))

    def run() -> float:
        nonlocal timestep, key
        began = time.process_time()
        timestep, key, _ = jax.block_until_ready(rollout(timestep, key))
        return (time.process_time() - began) / steps / ENVS

    return run


def envpool_minigrid(steps: int = 100) -> Callable[[], float]:
    env = envpool.make_gymnasium("MiniGrid-DoorKey-8x8-v0", num_envs=ENVS, num_threads=1, seed=0)
    env.reset()
    rng = np.random.default_rng(0)

    def run() -> float:
        actions = rng.integers(env.action_space.n, size=(steps, ENVS), dtype=np.int32)
        began = time.process_time()
        for action in actions:
            env.step(action)
        return (time.process_time() - began) / steps / ENVS

    return run


if __name__ == "__main__":
    peers = {"xland": xland(), "envpool": envpool_minigrid()}
    for line in sys.stdin:
        print(peers[line.strip()](), flush=True)
