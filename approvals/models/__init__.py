from approvals.models.agents import Agent, Token
from approvals.models.audit import AuditEvent, Verification
from approvals.models.budgets import Budget, Charge
from approvals.models.deliveries import Channel, Delivery
from approvals.models.jobs import Job
from approvals.models.operations import Heartbeat, Tally
from approvals.models.people import PasswordLink
from approvals.models.policies import Pause, Policy
from approvals.models.requests import Request, State
from approvals.models.reviews import Choice, Decision, Message
from approvals.models.rules import Action, NamedList, Rule, Trial
from approvals.models.runs import Call, Receipt, Run
from approvals.models.versioned import Revision, Versioned

__all__ = [
    "Action",
    "Agent",
    "AuditEvent",
    "Budget",
    "Call",
    "Channel",
    "Charge",
    "Choice",
    "Decision",
    "Delivery",
    "Heartbeat",
    "Job",
    "Message",
    "NamedList",
    "PasswordLink",
    "Pause",
    "Policy",
    "Receipt",
    "Request",
    "Revision",
    "Rule",
    "Run",
    "State",
    "Tally",
    "Token",
    "Trial",
    "Verification",
    "Versioned",
]
