"""A replay: the nightly check run over history, with only what was known each night."""
