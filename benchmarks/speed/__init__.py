"""Our speed beside that of peers. Run it with `python -m benchmarks.speed`."""
