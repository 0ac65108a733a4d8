"""Reading a whole prompt as the questions that it asks, without the words that instruct."""

import re

from .words import STOP_WORDS, words_of

_MOST_QUESTIONS = 12
# What marks a sentence as an order to a model. "extract files" and "Extract a tarball" are tasks.
_ORDER_SIGN = (
    r"^(?:Extract|Explain|Describe|Quote|Provide|Identify)\b(?! an? )"
    r"|^(?:List|Find|Show|Give|Return|Get) (?:.*\.$|(?:the|all) .*(?:, and | the page$))"
    r"|(?i:^(?:please|summari[sz]e|extract all|(?:tell|give|show) me|(?:can|could) you)\b"
    r"|\bthis (?:page|article)\b|\S \S+ \(?verbatim\b(?! \w))"
)
_VERB = (
    r"(?:extract|explain|describe|quote|provide|identify|summari[sz]e|list|find|show|give|tell"
    r"|return|include|report|get|note|answer|focus on|look for|i (?:need|want)(?: to know)?)\b"
)
_ORDER = (
    rf"(?i)^(?:(?:please|also|then|and|just|only|briefly|(?:can|could) you),? )*{_VERB}"
    r"(?: (?:me|the|all|any|every|exact|complete|full|relevant|information|details|about"
    r"|(?:text|list|section) (?:of|on|about))(?![\w-]))*"
)
# How to answer, not what about.
_MANNER = (
    r"(?i)(?<![\w-])(?:verbatim|word for word|exactly(?: as written)?|as written|in (?:full|detail)"
    r"|please|briefly|concisely|be (?:specific|brief|concise|thorough)|including|summari[sz]e"
    r"|if (?:any|available|present)|(?:do not|don't) (?:summari[sz]e|paraphrase|omit anything)"
    r"|(?:as|in) (?:a (?:bullet(?:ed)? |numbered |markdown )?(?:list|table)|bullet points)"
    r"|(?:code )?(?:examples|snippets)"
    r"|(?:this|the) (?:page|article|docs|documentation)(?: says?)?)(?![\w-])"
)
# A sentence of nothing but these, such as "Return as a bullet list.", is about the answer's form.
_FORM_VERBS = "answer be format give keep output present provide reply respond return use write"
_FORM_WORDS = (
    "answers brief briefly bullet bulleted bullets concise concisely csv few json line lines list "
    "markdown numbered one only paragraph paragraphs plain please points response result results "
    "sentence sentences short single table text three two under words yaml your"
)
# By themselves, these ask for the page and not for a part of it.
_NO_TOPIC = (
    "article content contents entire everything following key main overview page points summary "
    "text"
)
_SENTENCE_BREAK = r"(?<=[a-z)`]{2}\.) +(?=[A-Z(\d])|(?<=[?;]) +|(?<=？)|\n"
_FIRST_ITEM = r"(?m)(?:^|: )\(?1[.)] "
_ITEM_MARK = r"(?<!\S)(?:\(?\d{1,2}\)|\d{1,2}\.(?= \D)) +|^[-*•] +"
_QUESTION_WORD = r"(?:what|how|which|when|where|why|who|whether)\b"


def questions_in(query: str) -> list[str]:
    """Each thing that a prompt asks. One such as "Summarize this page" asks nothing.

    Any other query, such as a pasted error, is one question.
    """
    sentences = list(filter(None, map(str.strip, re.split(_SENTENCE_BREAK, query))))
    instructs = any(re.search(_ORDER_SIGN, sentence) for sentence in sentences)
    is_listed = re.search(_FIRST_ITEM, query) and re.search(r"\s\(?2[.)] ", query)
    if not (instructs or is_listed or sum(map(_is_question, sentences))):
        return [query]
    while len(sentences) > 1 and _is_about_form(sentences[-1]):
        sentences.pop()
    questions: list[str] = []
    # What is only stated, such as a pasted error, belongs to the question beside it.
    stated = ""
    for sentence in sentences:
        is_order = instructs and re.match(_ORDER, sentence)
        if is_order or _is_question(sentence) or re.search(_ITEM_MARK, sentence):
            for part in _parts(sentence, instructs=instructs):
                refers_back = re.search(r"\b(?:its?|them|this|there)\b", part)
                subject = questions[-1] if questions and refers_back and len(part) < 40 else ""
                questions.append(f"{stated} {subject} {part}")
                stated = ""
        else:
            stated += " " + (re.sub(_MANNER, "", sentence) if instructs else sentence)
    last = max(min(len(questions), _MOST_QUESTIONS) - 1, 0)
    questions[last:] = [" ".join([*questions[last:], stated if _has_topic(stated) else ""])]
    if asked := [" ".join(text.split()) for text in questions if _has_topic(text)]:
        return asked
    return [] if instructs else [query]


def _is_question(sentence: str) -> bool:
    """True if it ends in a question mark that is no operator, as in `$?`."""
    return bool(re.search(r"[\w)`'\"][?？]$", sentence))


def _is_about_form(sentence: str) -> bool:
    words, verbs = set(re.findall(r"[^\W\d]+", sentence.lower())), set(_FORM_VERBS.split())
    has_topic = words - verbs - STOP_WORDS - set(_FORM_WORDS.split())
    return bool(words & verbs) and not has_topic and not _is_question(sentence)


def _parts(sentence: str, *, instructs: bool) -> list[str]:
    """The things that one sentence asks about, each with the subject that they share."""
    subject, *parts = re.split(_ITEM_MARK, sentence)
    if not parts:
        subject, colon, listed = sentence.partition(": ")
        subject, listed = (subject, listed) if colon and instructs else ("", sentence)
        joint = rf"(?:,|,? and) (?={_QUESTION_WORD})"
        if instructs:
            joint += rf"|,? and (?=the |{_VERB} the )"
            joint += r"|, (?:and )?" if colon or " and " in listed else ""
        parts = re.split(joint, listed)
    if instructs:
        subject, *parts = (re.sub(_MANNER, "", re.sub(_ORDER, "", p)) for p in (subject, *parts))
    subject = subject.rstrip(": ") if _has_topic(subject) else ""
    asked = [f"{subject} {part}" for part in parts if _has_topic(part)]
    return asked or ([subject] if subject else [])


def _has_topic(text: str) -> bool:
    words = set(words_of(text.lower())) - STOP_WORDS - set(_NO_TOPIC.split())
    return bool(words or re.search(r"[-$<>=|&%@#*+~^]", text))
