"""Reading a whole prompt as the questions that it asks, without the words that instruct."""

import re

from .words import STOP_WORDS, words_of

_MOST_QUESTIONS = 12
# Only someone who addresses a model writes these.
_PROMPT_SIGN = (
    r"(?i)^\W*(?:please|summari[sz]e|(?:tell|give|show) me|(?:can|could) you)\b"
    r"|\b(?:this|the) (?:page|article) (?:say|state)s?\b|\b(?:on|from|in|of) this page\b"
    r"|\s\S+\s\S+\s\(?verbatim\b(?! \w)"
)
# With a capital, these instruct too. "Extract a tarball" is a task, though.
_INSTRUCTING = r"(?:Extract|Explain|Describe|Quote|Provide|Identify|Summari[sz]e)\b(?! an? )"
_ORDER = (
    r"(?i)^(?:(?:please|also|then|and|just|only|briefly|(?:can|could) you),? )*"
    r"(?:extract|explain|describe|quote|provide|identify|summari[sz]e|list|find|show|give|tell"
    r"|return|include|report|get|note|focus on|look for|i (?:need|want)(?: to know)?)\b(?: me)?"
)
# How to answer, not what about.
_MANNER = (
    r"(?i)\b(?:verbatim|word for word|exactly(?: as written)?|as written|in (?:full|detail)|please"
    r"|briefly|concise(?:ly)?|be (?:specific|brief|concise|thorough)|if (?:any|available|present)"
    r"|(?:do not|don't) (?:summari[sz]e|paraphrase|omit anything)|summari[sz]e|including"
    r"|(?:as|in) (?:a list|a table|bullet points)|(?:code )?(?:examples|snippets)"
    r"|(?:does |do )?(?:this|the) (?:page|article|docs|documentation)(?: says?)?"
    r"|all|every|exact|complete|full|relevant|specific|mentioned|information|details|regarding)\b"
)
_SENTENCE_BREAK = (
    r"(?<=[?.!;])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\d\.) +(?=[A-Z(\d])|(?<=[?;]) +|(?<=？)|\s*\n\s*"
)
_ITEM_MARK = r"(?:^|(?<=\s))(?:\(?\d{1,2}\)|\d{1,2}\.(?= [^\W\d])) +|^[-*•] +"
_QUESTION_WORD = r"(?:what|how|which|when|where|why|who|whether)\b"


def questions_in(query: str) -> list[str]:
    """Each thing that a prompt asks. Any other query, such as a pasted error, is one question."""
    sentences = list(filter(None, re.split(_SENTENCE_BREAK, query.strip())))
    instructs = any(
        re.search(_PROMPT_SIGN, sentence) or re.match(_INSTRUCTING, sentence)
        for sentence in sentences
    )
    asked = [sentence for sentence in sentences if _is_question(sentence)]
    if not instructs and not asked and not re.search(r"(?s)\b1[.)] .*\s\(?2[.)] ", query):
        return [query]
    questions: list[str] = []
    # What is only stated, such as a pasted error, belongs to the question beside it.
    stated = ""
    for sentence in sentences:
        is_order = instructs and re.match(_ORDER, sentence)
        if is_order or _is_question(sentence) or re.search(_ITEM_MARK, sentence):
            for part in _parts(sentence, instructs=instructs):
                refers_back = len(part.split()) < 9 and re.search(r"\b(?:its?|them|that)\b", part)
                subject = questions[-1] if questions and refers_back else ""
                questions.append(f"{stated} {subject} {part}".strip())
                stated = ""
        else:
            stated += " " + (re.sub(_MANNER, "", sentence) if instructs else sentence)
    rest = " ".join([*questions[:_MOST_QUESTIONS][-1:], *questions[_MOST_QUESTIONS:], stated])
    questions[len(questions[:_MOST_QUESTIONS]) - 1 :] = [rest]
    return [" ".join(text.split()) for text in questions if _has_topic(text)] or [query]


def _is_question(sentence: str) -> bool:
    """True if it ends in a question mark that is no operator, as in `$?`."""
    return bool(re.search(r"[\w)`'\"][?？]$", sentence))


def _parts(sentence: str, *, instructs: bool) -> list[str]:
    """The things that one sentence asks about, each with the subject that they share."""
    subject, *parts = re.split(_ITEM_MARK, sentence)
    if not parts:
        subject, colon, listed = sentence.partition(": ")
        subject, listed = (subject, listed) if colon and instructs else ("", sentence)
        is_list = instructs and re.search(r",.* and |, and ", listed)
        joint = r", (?:and )?" if is_list else rf"(?:,|,? and) (?={_QUESTION_WORD})"
        parts = re.split(joint, listed)
    if instructs:
        subject, *parts = (re.sub(_MANNER, "", re.sub(_ORDER, "", p)) for p in (subject, *parts))
    return [f"{subject} {part}" for part in parts if _has_topic(part)] or (
        [subject] if _has_topic(subject) else []
    )


def _has_topic(text: str) -> bool:
    return any(word.lower() not in STOP_WORDS for word in words_of(text))
