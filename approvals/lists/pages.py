from approvals.models import NamedList
from approvals.pages import inbox, versioned

urlpatterns = versioned.routes(NamedList, inbox.inbox, inbox.inbox)
