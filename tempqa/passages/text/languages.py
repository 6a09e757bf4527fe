"""The languages that documents may be in, and how one is told from another."""

import re
from collections.abc import Collection

from tempqa.common.text import word_set

#: By the name of each one's Snowball stemmer. They are part of a store's format.
FUNCTION_WORDS = {
    "english": word_set(
        """a an and are as at be been being but by can could did do does for from had has have he
        her his how if in into is it its of on or our she should so such that the their them then
        there these they this those to was we were what when where which who whom whose why will
        with would you your many much"""
    ),
    "german": word_set(
        """als am an auch auf aus bei bis das dass dem den der des die durch ein eine einem einen
        einer eines er es für hat haben hatte im in ist mit nach oder sich sie sind und vom von
        wann war waren warum was welche welchem welchen welcher welches wem wen wer werden wie
        viele wird wo wurde wurden zu zum zur"""
    ),
    "spanish": word_set(
        """a al como con cuál cuáles cuándo cuánto cuánta cuántos cuántas cómo de del dónde el en
        era eran es esta este fue fueron ha han la las lo los o para por que qué quién quiénes se
        ser son su sus un una y"""
    ),
    "romanian": word_set(
        """a acest această ai al ale au ca care ce cea cel cine cu cum când cât câte câți că de din
        după ei era este fi fost la le lor lui mai o pe pentru prin s sau se sunt să un unde unei
        unui în și"""
    ),
    "french": word_set(
        """a au aux avec ce ces combien comment dans de des du en est et il la le les ou où par pour
        pourquoi quand que quel quelle quels qui se son sont sur un une à était été"""
    ),
    "italian": word_set(
        """a al alla che chi come con cosa da dal dei del della delle di dove e era gli ha i il in
        la le nel nella o per perché quale quali quando quanti si sono stato un una è"""
    ),
    "portuguese": word_set(
        """a ao as com como da das de do dos e em era foi foram na no o onde os ou para pela pelo
        por qual quando quantos que quem se seu sua são um uma é"""
    ),
    "dutch": word_set(
        """aan als bij dat de die door een en er heeft het hoe hoeveel in is met naar of om op te
        van voor waar waarom wanneer was wat welke werd wie worden wordt zijn"""
    ),
}
_LETTERS = {"german": "äöüß", "spanish": "áéíóúñ", "romanian": "ăâîșț"}
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 20_000  # characters
_COMMAS_BELOW = str.maketrans("şţ", "șț")  # Romanian is typed with either


def lowered(text: str) -> str:
    return text.lower() if text.isascii() else text.lower().translate(_COMMAS_BELOW)


def detect(text: str, among: Collection[str] = FUNCTION_WORDS) -> str:
    """The one whose function words and letters are commonest. A tie goes to the first."""
    words = _WORD.findall(lowered(text[:_SAMPLE]))
    accented = [word for word in words if not word.isascii()]

    def signs(name: str) -> float:
        spelled = sum(not set(_LETTERS.get(name, "")).isdisjoint(word) for word in accented)
        return sum(word in FUNCTION_WORDS[name] for word in words) + spelled / 4

    return max(among, key=signs)
