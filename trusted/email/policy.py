from clauz3.policy import domain_policy

POLICY = domain_policy(
    label="email",
    when_used="send_email",
    recommended=[
        ("only", "addresses_from"),
        ("unique_recipients", "unique_recipients_ignoring_case"),
    ],
)
