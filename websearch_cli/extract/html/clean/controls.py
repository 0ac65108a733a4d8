"""Form controls as text, with the state that a reader sees."""

import re

from turbohtml import Element

from ...build.check import Check, checked
from ..dom import drop, rewrite, words_of

_MOST_OPTIONS = 30
_CONTROLS = (
    "input, select, textarea, progress, meter, [aria-checked], [aria-valuenow], "
    "button:is([aria-pressed=true], [disabled])"
)


def spell_out_controls(root: Element, check: Check) -> None:
    for control in checked(root.select(_CONTROLS), check):
        state = " (disabled)" if control.attr("disabled") is not None else ""
        if control.tag == "input":
            _replace(control, _input(control, state))
        elif control.tag == "select":
            _replace(control, _select(control, state))
        elif control.tag == "textarea" and "\n" in control.text.strip():
            control.tag = "pre"
        elif control.tag == "textarea":
            _replace(control, _field(control, control.text, state))
        elif control.tag in ("progress", "meter"):
            _replace(control, _gauge(control))
        elif (ticked := control.attr("aria-checked")) is not None:
            mark = {"true": "x", "mixed": "-"}.get(ticked, " ")
            box = f"({mark})" if "radio" in (control.attr("role") or "") else f"[{mark}]"
            _replace(control, f"{box} {words_of(control) or control.attr('aria-label') or ''}")
        elif (value := control.attr("aria-valuenow")) is not None:
            most = control.attr("aria-valuemax") or "100"
            if not control.text.strip():
                _replace(control, f"[{control.attr('aria-valuetext') or f'{value} of {most}'}]")
        elif control.text.strip():
            _replace(control, words_of(control) + (state or " (selected)"))


def _replace(control: Element, text: str) -> None:
    if text:
        rewrite(control, f" {text} ")
    else:
        drop(control)


def _input(control: Element, state: str) -> str:
    kind, value = (control.attr("type") or "text").lower(), control.attr("value") or ""
    if kind in ("checkbox", "radio"):
        # A task list's boxes are disabled only so that they cannot be clicked, so that is not told.
        mark = " " if control.attr("checked") is None else "x"
        return f"[{mark}]" if kind == "checkbox" else f"({mark})"
    if kind in ("submit", "button", "reset", "image"):
        label = value or control.attr("alt")
        return f"[{label}]{state}" if label else ""
    return _field(control, "••••" if value and kind == "password" else value, state)


def _field(control: Element, value: str, state: str) -> str:
    if value.strip():
        return f"[{value.strip()}]{state}"
    hint = (control.attr("placeholder") or "").strip()
    return f"[placeholder: {hint}]{state}" if hint else ""


def _select(control: Element, state: str) -> str:
    options = control.select("option")
    chosen = [option for option in options if option.attr("selected") is not None]
    if control.attr("multiple") is None:
        chosen = chosen[-1:] or [o for o in options if o.attr("disabled") is None][:1]
    taken = set(chosen)
    others = [name for option in options if option not in taken and (name := _option(option))]
    if len(others) > _MOST_OPTIONS:
        others[_MOST_OPTIONS:] = [f"and {len(others) - _MOST_OPTIONS} more"]
    parts = {
        "selected": ", ".join(filter(None, map(_option, chosen))),
        "other options": ", ".join(others),
    }
    text = "; ".join(f"{name}: {value}" for name, value in parts.items() if value)
    return f"[{text}]{state}" if text else ""


def _option(option: Element) -> str:
    name = option.attr("label") or words_of(option)
    is_off = option.attr("disabled") is not None and option.attr("selected") is None
    return f"{name} (disabled)" if name and is_off else name


def _gauge(control: Element) -> str:
    value, most, least = (
        control.attr("value") or "",
        control.attr("max") or "1",
        control.attr("min"),
    )
    if not re.fullmatch(r"-?\d*\.?\d{1,20}", value):
        return words_of(control) or "[in progress]"
    if least not in (None, "0"):
        return f"[{value} on a scale from {least} to {most}]"
    return f"[{float(value) * 100:g}%]" if most == "1" else f"[{value} of {most}]"
