"""Completion scripts, generated from the app. They are static, so Tab never waits for Python."""

from collections.abc import Iterator
from typing import Any

from ..providers import PROVIDERS
from ..settings.table import SETTINGS
from ..tools.definitions import TOOLS

FILES = "<files>"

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
    previous=$1
    shift
  done
  offered=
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
  local offered current=${{COMP_WORDS[COMP_CWORD]}} listed=
  _wsearch_find "${{COMP_WORDS[@]:1:COMP_CWORD-1}}" "$current"
  if [ "$offered" = "{FILES}" ]; then
    compopt -o default 2>/dev/null
    COMPREPLY=()
    return
  fi
  case $current in *,*) listed=${{current%,*}}, ;; esac
  COMPREPLY=($(compgen -P "$listed" -W "$offered" -- "${{current##*,}}"))
}}

complete -F _wsearch wsearch
"""
_ZSH = f"""\
#compdef wsearch

{_POSIX}
_wsearch() {{
  local offered
  _wsearch_find "${{(@)words[2,CURRENT]}}"
  if [ "$offered" = "{FILES}" ]; then
    _files
  else
    compset -P '*,'
    compadd -- ${{=offered}}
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
    if __wsearch_offer "$place $previous =" >/dev/null
        set place "$place $previous ="
    else if string match -q -- '-*' "$current"
        set place "$place -"
    end
    set -l offered (__wsearch_offer $place | string split -n ' ')
    if test "$offered" = '{FILES}'
        __fish_complete_path "$current"
    else
        printf '%s\\n' (string replace -r -- '[^,]*$' '' "$current")$offered
    end
end

complete -c wsearch -f -a '(__wsearch_complete)'
"""


def script(shell: str, root: Any) -> str:
    by_words: dict[str, list[str]] = {}
    for context, words in _contexts("wsearch", root, root.commands["search"].params):
        by_words.setdefault(" ".join(words), []).append(f"'{context}'")
    if shell == "fish":
        cases = [
            f"        case {' '.join(keys)}\n            echo '{words}'"
            for words, keys in by_words.items()
        ]
    else:
        cases = [
            f"    {'|'.join(keys)})\n      offered='{words}' ;;" for words, keys in by_words.items()
        ]
    return {"bash": _BASH, "zsh": _ZSH, "fish": _FISH}[shell].replace("@CASES@", "\n".join(cases))


def _contexts(place: str, command: Any, inherited: Any = ()) -> Iterator[tuple[str, list[str]]]:
    """What to offer at `PLACE`, for a word that starts `PLACE -`, and after `PLACE OPTION =`."""
    parameters = [*command.params, *inherited]
    options = [p for p in parameters if p.param_type_name == "option" and not p.hidden]
    metavars = [p.metavar for p in parameters if p.param_type_name == "argument"]
    subcommands = getattr(command, "commands", {})
    names = SETTINGS if "SETTING" in metavars else TOOLS if "TOOL" in metavars else subcommands
    yield place, [*names, *(["open"] if place == "wsearch" else [])]
    yield (
        f"{place} -",
        [name for o in options for name in (*o.opts, *o.secondary_opts)] + ["--help"],
    )
    for option in options:
        if not option.is_flag:
            yield from ((f"{place} {name} =", _values(option.metavar)) for name in option.opts)
    if "[VALUE]" in metavars:
        yield from (
            (f"{place} {s.name} =", list(s.choices)) for s in SETTINGS.values() if s.choices
        )
    for name, subcommand in subcommands.items():
        yield from _contexts(f"{place} {name}", subcommand)


def _values(metavar: str) -> list[str]:
    named = {"A,B": list(PROVIDERS), "FILE": [FILES]}
    return metavar.split("|") if "|" in metavar else named.get(metavar, [])
