from approvals.models import Budget
from approvals.pages import inbox, versioned

urlpatterns = versioned.routes(Budget, inbox.inbox, inbox.inbox)
