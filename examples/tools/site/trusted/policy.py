from clauz3.policy import domain_policy

POLICY = domain_policy(
    label="site",
    when_used=["take_down", "publish"],
    required=["all_back_up"],
    recommended=["down_first"],
)
