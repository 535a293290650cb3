from approvals.models.agents import Agent, Token
from approvals.models.audit import AuditEvent, Verification
from approvals.models.budgets import Budget, Charge
from approvals.models.checks import Check
from approvals.models.deliveries import Channel, Delivery
from approvals.models.jobs import Job
from approvals.models.operations import Heartbeat, Tally
from approvals.models.people import PasswordLink
from approvals.models.policies import Pause, Policy
from approvals.models.previews import Preview
from approvals.models.requests import Request, State
from approvals.models.reviews import Choice, Decision, Message
from approvals.models.routes import Reversibility, Route
from approvals.models.rules import Action, NamedList, Rule, RuleAnalysis, Trial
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
    "Check",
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
    "Preview",
    "Receipt",
    "Request",
    "Reversibility",
    "Revision",
    "Route",
    "Rule",
    "RuleAnalysis",
    "Run",
    "State",
    "Tally",
    "Token",
    "Trial",
    "Verification",
    "Versioned",
]
