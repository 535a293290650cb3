"""Plain-text mail, to one person at a time."""

import smtplib
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage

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
    # The server's error text may quote our credentials, so only its code is kept.
    try:
        EmailMessage(title, body, to=[delivery.person.email], headers=headers).send()
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise Failed(f"The mail server refused the address, with code {code}.") from None
    except smtplib.SMTPResponseException as error:
        raise Failed(f"The mail server answered with code {error.smtp_code}.") from None
    except OSError as error:
        raise Failed(f"Could not talk to the mail server ({type(error).__name__}).") from None
