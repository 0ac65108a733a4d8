"""What a form field shows, as text."""

from collections.abc import Callable
from ctypes import POINTER, c_float, c_ushort, cast, create_string_buffer
from typing import Any

import pypdfium2.raw as pdfium

from ...text import one_line

_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16
_KINDS = {
    pdfium.FPDF_FORMFIELD_PUSHBUTTON: "Btn",
    pdfium.FPDF_FORMFIELD_CHECKBOX: "Btn",
    pdfium.FPDF_FORMFIELD_RADIOBUTTON: "Btn",
    pdfium.FPDF_FORMFIELD_SIGNATURE: "Sig",
}


def string_from(function: Callable[..., int], *arguments: Any, encoding: str = "utf-16-le") -> str:
    """Call one of PDFium's functions that first give a string's size, and then fill a buffer."""
    size = function(*arguments, None, 0)
    buffer = create_string_buffer(size)
    function(*arguments, cast(buffer, POINTER(c_ushort)), size)
    return one_line(buffer.raw.decode(encoding, "replace").rstrip("\0"))


def entry(annotation: Any, key: str) -> str:
    return string_from(pdfium.FPDFAnnot_GetStringValue, annotation, key.encode())


# PDFium knows what a field inherits, but only for those that the file's form lists. Others have
# only their own entries.


def field_name(form: Any, widget: Any) -> str:
    return (
        string_from(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        or entry(widget, "TU")
        or string_from(pdfium.FPDFAnnot_GetFormFieldName, form, widget)
        or entry(widget, "T")
    )


def field_value(form: Any, widget: Any) -> str:
    kind = _KINDS.get(pdfium.FPDFAnnot_GetFormFieldType(form, widget)) or entry(widget, "FT")
    value = string_from(pdfium.FPDFAnnot_GetFormFieldValue, form, widget) or entry(widget, "V")
    own_flags = c_float()
    pdfium.FPDFAnnot_GetNumberValue(widget, b"Ff", own_flags)
    flags = pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) or int(own_flags.value)
    if kind == "Btn":
        return "" if flags & _PUSH_BUTTON else _button(form, widget, bool(flags & _RADIO))
    if kind == "Sig":
        return "[signed]" if pdfium.FPDFAnnot_HasKey(widget, b"V") else "[not signed]"
    chosen = [
        string_from(pdfium.FPDFAnnot_GetOptionLabel, form, widget, index)
        for index in range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
        if pdfium.FPDFAnnot_IsOptionSelected(form, widget, index)
    ]
    if not (text := ", ".join(chosen) or value):
        return "[blank]"
    return "[••••]" if flags & _PASSWORD else f"[{text}]"


def _button(form: Any, widget: Any, is_radio: bool) -> str:
    state = entry(widget, "AS")
    if not state:
        # The buttons of a group share one value, which names the chosen one.
        state = entry(widget, "V") or string_from(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)
        export_value = pdfium.FPDFAnnot_GetFormFieldExportValue
        if is_radio and state != string_from(export_value, form, widget):
            state = ""
    mark = " " if state in ("", "Off") else "x"
    return f"({mark})" if is_radio else f"[{mark}]"
