"""Text or AMR to KB-neutral λ: spans are tagged, and then composed.

The stage asks the lexicon only which stretches of the question are whole names. Those, such as
"Before the Thaw", are read both as a name and word by word.

The spans form a dependency tree, and there is no chart. A chart joins only neighbours, but fronted
clauses and stranded words cross the rest of a question: "in 1990, which club did she play for?".

Rules go by tags. The few words that are looked at themselves, for what the tags leave unsaid, are
in `composer/stranded.py`, `composer/implied.py` and `parser.py`.
"""
