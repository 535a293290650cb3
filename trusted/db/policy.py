from clauz3.policy import domain_policy

POLICY = domain_policy(label="db", when_used="query", recommended=["only_tables"])
