from django import template

from approvals.web.pages.budgets import wording

register = template.Library()
register.filter("in_english", wording.sentence)
register.filter("amount", wording.amount)
register.filter("duration", wording.duration)
register.filter("unit", wording.unit_of)
