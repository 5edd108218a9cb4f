# Token nodes, local and global attention, a Transformer decoder with tied embeddings, mention tracking and
# entity substitution, sized for two CPU cores. Its values are the defaults in kg2text/config.py.
