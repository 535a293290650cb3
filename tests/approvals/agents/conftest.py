import pytest
from django.contrib.auth.models import Group


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


@pytest.fixture
def keeper(acting_as, owner):
    """The owner, once they have a role."""
    owner.groups.add(Group.objects.get_or_create(name="reviewer")[0])
    return acting_as(owner)
