from django import template

from approvals.budgets import english

register = template.Library()
register.filter("in_english", english.sentence)
register.filter("amount", english.amount)
register.filter("duration", english.duration)
