from approvals.models.agents import Agent, Token
from approvals.models.audit import AuditEvent
from approvals.models.requests import Request, State
from approvals.models.reviews import Choice, Decision, Message
from approvals.models.runs import Call, Receipt, Run

__all__ = [
    "Agent",
    "AuditEvent",
    "Call",
    "Choice",
    "Decision",
    "Message",
    "Receipt",
    "Request",
    "Run",
    "State",
    "Token",
]
