from clauz3.policy import domain_policy

POLICY = domain_policy(
    label="http", when_used=["http_get", "http_post"], recommended=["only_hosts", "at_most"]
)
