"""The back ends of `graphs.ops.sparse_products`, a module each."""
