from django import template

from approvals.web.pages.policies import wording

register = template.Library()
register.filter("in_english", wording.sentence)
register.filter("terms", wording.terms)
