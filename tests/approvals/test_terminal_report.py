"""What `clauz3 run` prints, from what the API really answers."""

from approvals.lifecycle import review
from approvals.workers import tasks
from clauz3cli import report


def test_the_result_comes_last_with_the_reviewers_comment(proved, reviewer, api):
    request = proved()
    comment = "Just this once.\nRequest failed."
    review.decide(request.id, reviewer, "approve", digest=request.digest, comment=comment)
    tasks.run(request.id)
    printed = "\n".join(report.outcome(api.fetch(f"requests/{request.id}").json()))
    assert printed.splitlines()[-4:] == [
        "Approved by rita: Just this once.",
        "    Request failed.",
        '  email.send_email(addr="jie@example.com", msg="Hello from clauz3", subject="") -> done',
        f"Request {request.id} succeeded.",
    ]
