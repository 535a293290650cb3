from clauz3.policy import domain_policy

POLICY = domain_policy(
    label="files",
    when_used=["read_file", "list_files", "write_file", "copy_file", "delete_file"],
    recommended=["only_under"],
)
