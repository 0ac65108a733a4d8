"""Completion scripts, generated from the app. They are static, so Tab never waits for Python."""

from collections.abc import Iterable, Iterator
from shlex import quote
from typing import Any

from ..providers import PROVIDERS
from ..settings.table import SETTINGS
from ..tools.definitions import TOOLS

FILES = "<files>"

# A word that Tab offers, and what it means.
Offer = tuple[str, str]

# All three shells do the same: reduce the words typed so far to a context, and look it up.
_POSIX = """\
_wsearch_offer() {
  case $1 in
@CASES@
    *) return 1 ;;
  esac
}

# Sets $offered, given the words before the cursor and then the one under it.
_wsearch_find() {
  local place=wsearch previous=
  while [ $# -gt 1 ]; do
    if _wsearch_offer "$place $previous ="; then :
    elif _wsearch_offer "$place $1"; then place="$place $1"
    elif [ "$place" = wsearch ] && [ "${1#-}" = "$1" ]; then place="wsearch search"
    fi
    [ "$1" = "=" ] || previous=$1  # Bash makes a word of the = in --format=json.
    shift
  done
  case $1 in --*=*) previous=${1%%=*} ;; esac
  offered=()
  _wsearch_offer "$place $previous =" && return
  case $1 in
    -*) _wsearch_offer "$place -" ;;
    *) _wsearch_offer "$place" ;;
  esac
}
"""
_BASH = f"""\
{_POSIX}
_wsearch() {{
  local offered current=${{COMP_WORDS[COMP_CWORD]#=}} listed=
  _wsearch_find "${{COMP_WORDS[@]:1:COMP_CWORD-1}}" "$current"
  if [ "$offered" = "{FILES}" ]; then
    compopt -o default 2>/dev/null
    COMPREPLY=()
    return
  fi
  case $current in *,*) listed=${{current%,*}}, ;; esac
  COMPREPLY=($(compgen -P "$listed" -W "${{offered[*]}}" -- "${{current##*,}}"))
}}

complete -F _wsearch wsearch
"""
_ZSH = f"""\
#compdef wsearch

{_POSIX}
_wsearch() {{
  local -a offered
  _wsearch_find "${{(@)words[2,CURRENT]}}"
  compset -P '--*='
  if [ "$offered" = "{FILES}" ]; then
    _files
  else
    compset -P '*,'
    _describe wsearch offered
  fi
}}

if [ "$funcstack[1]" = _wsearch ]; then _wsearch "$@"; else compdef _wsearch wsearch; fi
"""
_FISH = f"""\
function __wsearch_offer
    switch $argv[1]
@CASES@
        case '*'
            return 1
    end
    return 0
end

function __wsearch_complete
    set -l place wsearch
    set -l previous ''
    set -l current (commandline -ct)
    for word in (commandline -opc)[2..]
        if __wsearch_offer "$place $previous =" >/dev/null
        else if __wsearch_offer "$place $word" >/dev/null
            set place "$place $word"
        else if test "$place" = wsearch; and not string match -q -- '-*' $word
            set place 'wsearch search'
        end
        set previous $word
    end
    set -l typed (string match -r -- '^(--[^=]+)=(.*)' "$current")
    if set -q typed[1]
        set previous $typed[2]
        set current $typed[3]
    end
    if __wsearch_offer "$place $previous =" >/dev/null
        set place "$place $previous ="
    else if string match -q -- '-*' "$current"
        set place "$place -"
    end
    set -l offered (__wsearch_offer $place)
    if test "$offered" = '{FILES}'
        set offered (__fish_complete_path "$current")
    else
        set offered (string replace -r -- '[^,]*$' '' "$current")$offered
    end
    set -q typed[1]; and set offered "$previous="$offered
    printf '%s\\n' $offered
end

complete -c wsearch -f -a '(__wsearch_complete)'
"""


def script(shell: str, root: Any) -> str:
    contexts_of: dict[str, list[str]] = {}
    for context, offers in _contexts("wsearch", root, root.commands["search"].params):
        words = " ".join(_written(shell, *offer) for offer in offers)
        contexts_of.setdefault(words, []).append(f"'{context}'")
    if shell == "fish":
        case = "        case {}\n            string join \\n -- {}"
        cases = [case.format(" ".join(keys), words) for words, keys in contexts_of.items()]
    else:
        case = "    {})\n      offered=({}) ;;"
        cases = [case.format("|".join(keys), words) for words, keys in contexts_of.items()]
    return {"bash": _BASH, "zsh": _ZSH, "fish": _FISH}[shell].replace("@CASES@", "\n".join(cases))


def _written(shell: str, word: str, meaning: str) -> str:
    """Return an offer as the shell's script holds it. Bash cannot show what a word means."""
    summary = meaning.split(". ")[0].partition("\n")[0].rstrip(".")
    if shell == "bash" or not summary:
        return quote(word)
    return quote(f"{word}:{summary}") if shell == "zsh" else f"{quote(word)}\\t{quote(summary)}"


def _contexts(place: str, command: Any, inherited: Any = ()) -> Iterator[tuple[str, list[Offer]]]:
    """What to offer at `PLACE`, for a word that starts `PLACE -`, and after `PLACE OPTION =`."""
    parameters = [*command.params, *inherited]
    options = [p for p in parameters if p.param_type_name == "option" and not p.hidden]
    metavars = [p.metavar for p in parameters if p.param_type_name == "argument"]
    subcommands = getattr(command, "commands", {})
    words = [(name, subcommand.help or "") for name, subcommand in subcommands.items()]
    if place == "wsearch":
        words.append(("open", "Open results in the browser"))
    if "SETTING" in metavars:
        words = [(name, setting.help) for name, setting in SETTINGS.items()]
    if "TOOL" in metavars:
        words = _bare(TOOLS)
    yield place, words
    flags = [(name, o.help or "") for o in options for name in (*o.opts, *o.secondary_opts)]
    yield f"{place} -", [*flags, ("--help", "Show the options")]
    for option in options:
        if not option.is_flag:
            yield from ((f"{place} {name} =", _values(option.metavar)) for name in option.opts)
    if "[VALUE]" in metavars:
        settings = (setting for setting in SETTINGS.values() if setting.choices)
        yield from ((f"{place} {setting.name} =", _bare(setting.choices)) for setting in settings)
    for name, subcommand in subcommands.items():
        yield from _contexts(f"{place} {name}", subcommand)


def _values(metavar: str) -> list[Offer]:
    named = {"A,B": list(PROVIDERS), "FILE": [FILES]}
    return _bare(metavar.split("|") if "|" in metavar else named.get(metavar, []))


def _bare(words: Iterable[str]) -> list[Offer]:
    return [(word, "") for word in words]
