"""People's names that no list holds, known by what they do and not by capitals."""

from collections import Counter
from collections.abc import Iterator

from .clauses import BREAKS, FRAMING, SOFT
from .tokens import Token, tagged

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁任沈姚卢"
    "姜崔钟谭陆汪范廖贾夏韦傅邹孟秦邱江尹薛段雷侯龚邵顾毛郝钱戴严莫孔汤萧柳慕楚甄扈凌乔洛小老阿"
)
_PET_PREFIXES = "小老阿"  # these start many ordinary words too
_DEEDS = ("human", "speak", "posture", "ride")


def with_names(passages: list[list[Token]]) -> list[list[Token]]:
    """The same tokens, with each name that any passage gives away tagged in all of them."""
    names = {name for tokens in passages for name in _western(tokens)} | _chinese(passages)
    return [_tag(tokens, names) for tokens in passages]


def _western(tokens: list[Token]) -> Iterator[str]:
    for i, token in enumerate(tokens[:-1]):
        if token.tags or token.is_cjk or len(token.text) < 2 or not token.text.isalpha():
            continue
        before = tokens[i - 1]
        titled = before.has("title", "named") and not before.text.startswith(("e ", "i ", "vs", "etc", "st"))
        after_role = before.has("person") and not token.text.endswith(("ing", "ed", "s"))  # "Detective Reyes"
        may_be_subject = after_role or before.has(*BREAKS, "of", *FRAMING) or before.text in ("with", "at")
        if titled or (may_be_subject and _acts(tokens, i)):
            yield token.text


def _acts(tokens: list[Token], i: int) -> bool:
    ahead = [token for token in tokens[i + 1 : i + 9] if not token.has(*SOFT) or token.text == "is"]
    if len(ahead) < 2:
        return False
    first, second = ahead[:2]
    opens_sentence = tokens[i - 1].has("stop")
    if first.has("possessive"):
        parts = [token.value("part") for token in ahead[1:3] if token.has("part")]
        return second.has("coverage") or any(part in ("eyes", "face", "hands") for part in parts)
    if first.text in (",", "is") and second.has("article"):
        return opens_sentence and any(token.has("person") for token in ahead)
    if first.text in (",", "(") and second.has("number"):
        return opens_sentence  # a screenplay's "Reyes, 40,"
    if first.has("and") and len(ahead) > 2 and (second.has("name") or not second.tags):
        return second.has("name") or _is_deed(ahead[2], plural=True)
    joined = tokens[i - 1].has("and") and (tokens[i - 2].has("name") or not tokens[i - 2].tags)
    if joined and tokens[i - 3].has("stop", "of"):
        return tokens[i - 2].has("name") or _is_deed(first, plural=True)
    return _is_deed(first, plural=False) and not tokens[i].text.endswith(("ing", "ed"))


def _is_deed(token: Token, plural: bool) -> bool:
    tag = next((tag for tag in (*_DEEDS, "go") if token.has(tag) and not token.tags[tag].weak), None)
    return tag is not None and not token.has("thing") and (plural or token.tags[tag].inflected)


def _chinese(passages: list[list[Token]]) -> set[str]:
    """A surname and one or two characters that open three clauses, or one in which they act."""
    score: Counter[str] = Counter()
    for tokens in passages:
        for i, token in enumerate(tokens[:-2]):
            if len(token.text) != 1 or token.text not in _SURNAMES or (tokens[i - 1].is_cjk and not tokens[i - 1].tags):
                continue
            for length in (2, 3):
                run = tokens[i : i + length + 1]
                if len(run) > length and all(t.is_cjk and not t.tags for t in run[:-1]):
                    acts = run[-1].has(*_DEEDS, "go", "handle") or run[-1].text in ("和", "与", "(")
                    score["".join(t.text for t in run[:-1])] += 3 if acts else token.text not in _PET_PREFIXES
    names = {name for name, points in score.items() if points >= 3}
    return {
        name
        for name in names
        if score[name] > max((score[n] for n in names if n[:-1] == name), default=0) and score[name] >= score[name[:-1]]
    }


def _tag(tokens: list[Token], names: set[str]) -> list[Token]:
    result, i = [], 0
    while i < len(tokens):
        runs = (tokens[i : i + length] for length in ((3, 2) if tokens[i].is_cjk else (1,)))
        run = next((run for run in runs if "".join(token.text for token in run) in names), None)
        if run is None:
            result.append(tokens[i])
        elif not (result and result[-1].has("name") and not run[0].is_cjk):  # a surname adds no one
            result.append(tagged("".join(token.text for token in run), run[0].start, run[-1].end, "name", "-"))
        i += len(run) if run else 1
    return result
