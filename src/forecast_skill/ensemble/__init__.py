"""The learned ensemble: a pool of log odds, and how it is fitted."""
