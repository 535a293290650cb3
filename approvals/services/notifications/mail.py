"""Plain-text mail, to one person at a time."""

import smtplib
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection

from approvals.base.leases import Failed
from approvals.models import Delivery
from approvals.services.notifications import wording


def send(delivery: Delivery) -> None:
    assert delivery.person
    title, body = wording.note(delivery)
    host = urlsplit(settings.PUBLIC_URL).hostname
    headers = {
        "Message-ID": f"<{delivery.event_id}.{delivery.person.pk}@{host}>",
        "Auto-Submitted": "auto-generated",  # no out-of-office replies
    }
    # A server may scan a mail before it says that it has it, and if we gave up it would get the
    # mail twice. So wait for most of the lease, after which another notifier would send it anyway.
    server = get_connection(
        timeout=max(settings.EMAIL_TIMEOUT, settings.LEASE.total_seconds() * 0.75)
    )
    message = EmailMessage(
        title, body, to=[delivery.person.email], headers=headers, connection=server
    )
    # The server's error text may quote our credentials, so only its code is kept.
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise Failed(f"The mail server refused the address, with code {code}.") from None
    except smtplib.SMTPResponseException as error:
        raise Failed(f"The mail server answered with code {error.smtp_code}.") from None
    except OSError as error:
        raise Failed(f"Could not talk to the mail server ({type(error).__name__}).") from None
