"""The family `negotiate`, whose rules also serve `past_env.negotiation_env`."""
