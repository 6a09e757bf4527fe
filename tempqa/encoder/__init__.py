"""The small encoder that ships with tempqa, and what it says of words. It needs no PyTorch.

The tagger and the similarity share only the table of word pieces. Training for tags pulls all
relation words together, and the similarity has to keep "born" from "died". So the tagger fine-tunes
its own copy of the layers, and the similarity is the untouched stack with a small learned head.
Both read one text at a time: in 8 bits, each text's output would depend on the rest of its batch.
"""
