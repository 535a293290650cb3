from django import template

from approvals.policies import english

register = template.Library()
register.filter("in_english", english.sentence)
register.filter("terms", english.terms)
