"""Results derived from runs and data: metrics, separability, baselines and studies."""
