from clauz3.policy import domain_policy

POLICY = domain_policy(
    label="http",
    when_used=["http_get", "http_head", "http_post", "http_put", "http_patch", "http_delete"],
    recommended=["only_hosts", "at_most"],
)
