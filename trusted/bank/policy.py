from clauz3.policy import domain_policy

POLICY = [
    domain_policy(
        label="bank", when_used=["withdraw", "pay"], recommended=["max_spend", "only_account"]
    ),
    domain_policy(label="payments", when_used="pay", recommended=["only_payees"]),
]
