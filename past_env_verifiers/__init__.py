"""The id `past-env-verifiers`. verifiers finds an environment only by the name of a top-level module."""

from past_env.integrations.verifiers import ChainEnv, Chains, SessionHarness

__all__ = ["ChainEnv", "Chains", "SessionHarness"]
