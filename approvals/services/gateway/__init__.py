"""Plain HTTP actions, in the ProofPath profile, through the same inbox, rules and audit."""
