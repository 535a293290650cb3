"""What a layer's decorators and lambdas record when the layer is imported."""
