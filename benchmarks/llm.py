"""How a language model does as the parser, beside the built-in one, on the sample.

python benchmarks/llm.py URL MODEL
"""

import statistics
import sys

import tempqa

QUESTIONS = (
    *(f"when was {name} born?" for name in ("Barack Obama", "Angela Merkel", "Richard Nixon")),
    *(f"who was president of France in {year}?" for year in (1962, 1985, 2010)),
    *(f"who directed {film}?" for film in ("Jaws", "Titanic")),
    *(f"who was president of the United States before {name}?" for name in ("Reagan", "Obama")),
    *(f"how long was {name} president of France?" for name in ("Chirac", "Sarkozy")),
    "who was the first president of the United States?",
    "when did World War II end?",
    "when was Jaws released?",
    "who was US president when Jaws was released?",
    "who led France when the Berlin Wall fell?",
    "how old was Barack Obama when he became president?",
    "which team did Cristiano Ronaldo play for in 2005?",
    "who was married to Barack Obama in 2000?",
)


def main(url: str, model: str) -> None:
    plain = tempqa.Pipeline("sample").ask_many(QUESTIONS)
    read = tempqa.Pipeline("sample", llm=url, llm_model=model, llm_always=True).ask_many(QUESTIONS)
    pairs = [
        [{x.value for x in one.answers} for one in pair] for pair in zip(plain, read, strict=True)
    ]
    same = sum(bool(own) and own == other for other, own in pairs)
    other = sum(bool(own) and own != other for other, own in pairs)
    print(f"The built-in parser answers {sum(bool(x.answers) for x in plain)} of {len(QUESTIONS)}.")
    print(f"{model} gives the same answer to {same}, and another to {other}.")
    print(f"Its median question takes {statistics.median(x.seconds for x in read):.1f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
