"""Training on arrays: traces, their replay, models and trainers. No settings, no translation."""
