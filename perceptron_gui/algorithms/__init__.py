"""What can be trained: update rules, kernels, the multilayer perceptron, and their registry."""
