"""What every package needs to know about text. No other package has rules of its own for these.

- `scripts`: which scripts are written without spaces.
- `variants`: plurals, British spelling, Roman numerals and Greek letters.
- `names`: those rules applied to whole names, for the linker.
- `folding`: those rules applied to running text, for the checker.
- `pieces`: the pieces that tokenizers work on.
- `segmentation`: the words that scores count.
- `wording`: identifiers as words.
- `printing`: text made safe to print.
"""
