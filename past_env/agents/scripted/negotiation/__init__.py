"""The scripted baselines of `negotiate`. They read only the text, so they can also take a seat in `negotiation_env`."""
