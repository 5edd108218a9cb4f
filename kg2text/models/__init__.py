"""From an example to distributions over tokens. Shapes follow the legend in `graphs`.

`base` is the contract that the trainer and search rely on, and `kinds` the table of the models that meet it.
"""
