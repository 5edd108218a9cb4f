"""Models on a pretrained backbone. transformers is imported only once one is used."""
