"""The `.perceptron` file format."""
