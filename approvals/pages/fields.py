"""How form fields look and read on our pages."""

from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    field_template_name = "approvals/forms/field.html"
