from approvals.models import Rule
from approvals.pages import inbox, versioned

urlpatterns = versioned.routes(Rule, inbox.inbox, inbox.inbox)
