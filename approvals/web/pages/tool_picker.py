"""The `tools` field of an editor: tick boxes that can be searched and paged, with no script.

Only one page of boxes is sent. The other ticks travel together in one hidden field, so a form
stays far below Django's limit on the number of fields.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.forms.utils import ErrorDict
from django.http import QueryDict

from approvals.base import tool_search
from approvals.web.pages.fields import offer
from approvals.web.pages.paging import number_in
from clauz3._layers.tools import Tool

PAGE_SIZE = 15
# The picker's fields beside `tools`. A button posts "search:PAGE", "ticked:PAGE", "tick:QUERY" or
# "untick:QUERY".
_QUERY, _KEPT, _BUTTON = "tools-query", "tools-kept", "tools-do"


def ticked(post: QueryDict, tools: Mapping[str, Tool]) -> list[str]:
    """All that is ticked, on this page and the others, once the pressed button has acted."""
    names = {*post.getlist("tools"), *post.get(_KEPT, "").splitlines()} - {""}
    action, _, query = post.get(_BUTTON, "").partition(":")
    if action in ("tick", "untick"):
        found = {tool.id for tool in tool_search.search(tools.values(), query)}
        names = names | found if action == "tick" else names - found
    return sorted(names)


class PicksTools(forms.Form):
    """A form with a `tools` field. Posted by one of the picker's buttons, it is never valid."""

    browsing = False

    def offer_tools(
        self, tools: Mapping[str, Tool], chosen: Iterable[str], post: QueryDict | None
    ) -> None:
        """Those of `chosen` that are gone are offered too."""
        offer(self.fields["tools"], {name: name for name in tools}, chosen)
        self.fields["tools"].widget = ToolPicker(tools, post)
        self.browsing = post is not None and _BUTTON in post

    def is_valid(self) -> bool:
        return not self.browsing and super().is_valid()

    def full_clean(self) -> None:
        if self.browsing:  # the form is not finished, so it is shown again with no errors
            self._errors = ErrorDict()
        else:
            super().full_clean()


class ToolPicker(forms.Widget):
    template_name = "approvals/forms/tool_picker.html"
    use_fieldset = True

    def __init__(self, tools: Mapping[str, Tool], post: QueryDict | None) -> None:
        super().__init__()
        self.tools, self.post = tools, QueryDict() if post is None else post
        self.searchable = len(tools) > tool_search.FEW

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return ticked(self.post, self.tools)

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        names = set(value or ())
        gone = sorted(names - self.tools.keys())  # listed first, so that they are noticed
        query = self.post.get(_QUERY, "")[: tool_search.MOST_QUERY].strip()
        action, _, argument = self.post.get(_BUTTON, "").partition(":")
        only_ticked = action == "ticked" or bool(names and not action and not query)
        if not self.searchable:
            listed, size = [*gone, *sorted(self.tools)], 10 * tool_search.FEW
        elif only_ticked:
            listed, size = [*gone, *sorted(names.intersection(self.tools))], PAGE_SIZE
        else:
            query = argument if action in ("tick", "untick") else query
            listed = [tool.id for tool in tool_search.search(self.tools.values(), query)]
            size = PAGE_SIZE
        number = number_in(argument) if action in ("ticked", "search") else 1
        page = tool_search.page_of(listed, number, size)
        return {
            "searchable": self.searchable,
            "query": query,
            "view": "ticked" if only_ticked else "search",
            "page": page,
            "boxes": [self._box(each, each in names) for each in page.rows],
            "kept": "\n".join(sorted(names.difference(page.rows))),
            "suggested": sorted(names if self.searchable else self.tools),
            "ticked": len(names),
            "offered": len(self.tools),
        }

    def _box(self, name: str, is_ticked: bool) -> dict[str, Any]:
        tool = self.tools.get(name)
        summary = tool_search.summary(tool) if tool and self.searchable else ""
        return {"name": name, "tool": tool, "summary": summary, "ticked": is_ticked}
