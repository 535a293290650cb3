from clauz3.policy import domain_policy

POLICY = domain_policy(
    label="bank", when_used="withdraw", recommended=["max_spend", "only_account"]
)
