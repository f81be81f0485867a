"""Verdicts on the results of the races: for each model, those of each contender by its name."""

from dataclasses import asdict
from typing import Any

from peers.catalog import PEERS

from claim_check.figures import Claim
from claim_check.targets import BEST, TARGETS
from torchpkg.comparison.ratios import Speedup, speedup

Results = dict[str, dict[str, Any]]


def contender(peer: str, precision: str) -> str:
    """The name of a peer's results. Ours go by their precision alone."""
    return peer if precision == "fp32" else f"{peer} {precision}"


def rivals(model: str, claims: list[Claim]) -> list[tuple[str, str]]:
    """The peers, each with a precision, that the model's figures and targets need."""
    wanted = [(claim.than, claim.faster) for claim in claims if claim.model == model]
    wanted += [(target.than, target.precision) for target in TARGETS if target.model == model]
    pairs = ((name, precision) for than, precision in wanted for name in PEERS if than in (name, BEST))
    return [(name, precision) for name, precision in dict.fromkeys(pairs) if PEERS[name].takes_part(model, precision)]


def judge_claims(claims: list[Claim], models: dict[str, Results], core: str | None) -> list[dict[str, Any]]:
    judged = []
    for claim in claims:
        against, measured = _lead(models.get(claim.model, {}), claim.faster, claim.than)
        outcome = {"against": against, "measured": measured and asdict(measured)}
        outcome |= {"in_readme": claim.is_in_readme, "verdict": claim.verdict(core, measured)}
        judged.append(asdict(claim) | outcome)
    return judged


def judge_targets(models: dict[str, Results], *, is_arm: bool) -> list[dict[str, Any]]:
    judged = []
    for target in TARGETS:
        ran = models.get(target.model, {})
        against, measured = _lead(ran, target.precision, target.than)
        compared = target.as_exact_as and contender(target.as_exact_as, target.precision)
        error, peers_error = (
            ran[who]["relative_error"] if who in ran else None for who in (target.precision, compared)
        )
        verdict = target.verdict(measured, error, peers_error) if is_arm else "another CPU"
        outcome = {"against": against, "measured": measured and asdict(measured), "verdict": verdict}
        judged.append(asdict(target) | outcome | {"error": error, "peers_error": peers_error})
    return judged


def _lead(ran: Results, precision: str, than: str) -> tuple[str | None, Speedup | None]:
    """Whom ours was compared with, and our speed over theirs."""
    names = list(PEERS) if than == BEST else [than]
    others = {name: ran[who] for name in names if (who := contender(name, precision) if name in PEERS else name) in ran}
    if not others or precision not in ran:
        return None, None
    fastest = min(others, key=lambda name: others[name]["p50_ms"])
    return fastest, speedup(others[fastest]["rounds_ms"], ran[precision]["rounds_ms"])
