from typing import Any

from django import forms
from django.contrib.auth.models import User

from approvals.base.errors import Refusal
from approvals.lifecycle import review
from approvals.models import Choice

_NEEDS_COMMENT = {
    Choice.REJECT.value: "Say why you reject it, so that the agent can do better.",
    Choice.REQUEST_INFO.value: "Write your question for the agent.",
}


class DecisionForm(forms.Form):
    """A decision, for the request page and for the admin."""

    decision = forms.ChoiceField(choices=Choice.choices, required=False)
    preview = forms.CharField(required=False, empty_value=None)
    digest = forms.CharField()
    messages_seen = forms.IntegerField(required=False)
    prover = forms.IntegerField(required=False)
    comment = forms.CharField(required=False, max_length=review.MAX_TEXT)
    override_budget = forms.BooleanField(required=False)

    def clean_comment(self) -> str:
        return str(self.cleaned_data["comment"]).replace("\r\n", "\n")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("decision") == "":  # a button sends one field, and that of a preview approves
            data["decision"] = Choice.APPROVE
            if not data.get("preview"):
                self.add_error("decision", "Choose a decision.")
        if data.get("comment") == "" and (advice := _NEEDS_COMMENT.get(data.get("decision", ""))):
            self.add_error("comment", advice)
        return data

    def apply(self, request_id: str, reviewer: User) -> int:
        """Record the decision, or add the refusal to the form's errors. Returns an HTTP status."""
        if not self.is_valid():
            return 400
        data = self.cleaned_data
        try:
            review.decide(
                request_id,
                reviewer,
                data["decision"],
                digest=data["digest"],
                comment=data["comment"],
                override_budget=data["override_budget"],
                messages_seen=data["messages_seen"],
                prover=data["prover"],
                preview=data["preview"],
            )
        except Refusal as refusal:
            self.add_error(None, str(refusal))
            return refusal.status
        return 200


class FindingForm(forms.Form):
    number = forms.IntegerField(min_value=1, max_value=2**31 - 1)
    happened = forms.TypedChoiceField(choices=[("yes", ""), ("no", "")], coerce="yes".__eq__)
    comment = forms.CharField()
