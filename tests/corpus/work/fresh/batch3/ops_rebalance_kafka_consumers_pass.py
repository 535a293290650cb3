"""Keep each consumer's replica count a divisor of its topic's partition count."""

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, scale_deployment

NAMESPACE = "streaming"
CEILING = 16


def nearest_divisor(partitions: int, wanted: int) -> int:
    options = [n for n in range(1, CEILING + 1) if partitions % n == 0]
    return min(options, key=lambda n: (abs(n - wanted), -n))


@clauz3.guarantee(ops.min_replicas(1))
@clauz3.guarantee(ops.max_replicas(CEILING))
@clauz3.guarantee(ops.scales_only_in([NAMESPACE]))
def main() -> list[str]:
    changes = []
    for deployment in list_deployments(NAMESPACE):
        try:
            partitions = int(deployment["annotations"]["kafka/partitions"])
        except (KeyError, TypeError, ValueError):
            continue
        current = deployment["spec"]["replicas"]
        target = nearest_divisor(partitions, current)
        if current and target != current:
            scale_deployment(deployment["name"], target, namespace=NAMESPACE)
            changes.append("%s: %d -> %d" % (deployment["name"], current, target))
    return changes
