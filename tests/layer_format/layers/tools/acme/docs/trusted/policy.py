from clauz3.policy import domain_policy

POLICY = (
    domain_policy(
        when_used="shred", required=["keeps_ledger"], recommended=["touches"], label="paper"
    ),
    domain_policy(when_used=("fetch", "visit"), recommended=("touches",)),
)
