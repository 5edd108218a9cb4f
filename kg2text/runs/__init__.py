"""The run folder, and the devices, processes and user's code that a run works with."""
