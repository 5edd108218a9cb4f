"""From a trained run to texts: the generator, grounding and `describe`."""
