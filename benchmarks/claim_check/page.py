"""The results of claims.py as one page."""

from html import escape
from typing import Any

from peers.catalog import PEERS

from claim_check.figures import SHARE_TO_CONFIRM
from claim_check.targets import BEST
from torchpkg.comparison.ratios import Speedup
from torchpkg.reporting.html import bar_plot, colour_of, html_table, page

_TITLES = {name: peer.title for name, peer in PEERS.items()}
_TITLES |= {BEST: "the best peer", "plain": "plain libtorch", "fp32": "our fp32"}


def summary(report: dict[str, Any]) -> str:
    in_readme = [claim["verdict"] for claim in report["claims"] if claim["in_readme"]]
    others = ", ".join(f"{name}: {in_readme.count(name)}" for name in dict.fromkeys(in_readme) if name != "confirmed")
    confirmed = (
        f"This machine confirms {in_readme.count('confirmed')} of the README's {len(in_readme)} modelled figures"
    )
    verdicts = [target["verdict"] for target in report["targets"]]
    met = f"It meets {verdicts.count('met')} of the {len(verdicts)} targets."
    return f"{confirmed} ({others}). {met}" if others else f"{confirmed}. {met}"


def claims_table(report: dict[str, Any], *, in_readme: bool) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("Core", "Model", "Speed of", "Modelled", "Measured here", "Verdict")]
    for claim in (each for each in report["claims"] if each["in_readme"] == in_readme):
        what = f"{claim['faster']} over {_TITLES[claim['than']]}"
        rows.append((claim["core"], claim["model"], what, f"{claim['ratio']:.2f}x", _measured(claim), claim["verdict"]))
    return rows


def targets_table(report: dict[str, Any]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("Model", "Speed of", "Target", "Measured here", "Our error", "Verdict")]
    for target in report["targets"]:
        what = f"{target['precision']} over {_TITLES[target['than']]}"
        error = "-" if target["error"] is None else f"{target['error']:.2g}"
        if target["peers_error"] is not None:
            error += f" ({_TITLES[target['as_exact_as']]}: {target['peers_error']:.2g})"
        rows.append((target["model"], what, f"{target['ratio']:.2f}x", _measured(target), error, target["verdict"]))
    return rows


def _measured(judged: dict[str, Any]) -> str:
    if not judged["measured"]:
        return "-"
    return str(Speedup(**judged["measured"])) + (f", {_TITLES[judged['against']]}" if judged["than"] == BEST else "")


def _title_of(contender: str) -> str:
    name, *precision = contender.split()
    return " ".join([_TITLES.get(name, f"our {name}"), *precision])


def render(report: dict[str, Any]) -> str:
    method = (
        f"One thread and the small inputs of the cycle model, in {report['rounds']} interleaved rounds. "
        "A ratio is the median of the rounds' own, with its 95% interval. A figure is confirmed on its own core, "
        f"if the whole interval reaches {SHARE_TO_CONFIRM:.0%} of it. A target is met on any ARM64 core, if the whole "
        "interval reaches all of it."
    )
    others = claims_table(report, in_readme=False)
    parts = [
        "" if report["passed"] else '<p class="alarm">An SDK failed verification, or a model gave a wrong answer.</p>',
        f"<p><b>{escape(summary(report))}</b></p>",
        *(f'<p class="note">{escape(note)}</p>' for note in (*report["notes"], method)),
        html_table(claims_table(report, in_readme=True)),
        "<h2>Targets</h2>",
        html_table(targets_table(report)),
        *(["<h2>The other modelled figures for this core</h2>", html_table(others)] if others[1:] else []),
        "<h2>SDKs</h2>",
        html_table(
            [("SDK", "BLAS", "Verification", "Kernels' self-test", "GEMM, GFLOP/s"), *map(_sdk, report["sdks"])]
        ),
        *(_model(name, contenders) for name, contenders in report["models"].items()),
    ]
    return page(
        f"torchpkg's claims on {report['host'] or 'this machine'}: {report['core'] or report['cpu']['name']}", parts
    )


def _sdk(sdk: dict[str, Any]) -> tuple[str, ...]:
    checks = {check["name"]: check for check in sdk["verification"]["checks"]}
    failed = [name for name, check in checks.items() if check["status"] == "failed"]
    kernels = f"{checks['kernels']['status']}: {checks['kernels']['detail']}" if "kernels" in checks else "not run"
    gemm = "; ".join(
        f"{run['gflops']:.1f} on {run['threads']} thread{'s' * (run['threads'] > 1)}" for run in sdk["gemm"]
    )
    return sdk["name"], sdk["blas"], f"FAILED: {', '.join(failed)}" if failed else "passed", kernels, gemm or "not run"


def _model(name: str, contenders: dict[str, Any]) -> str:
    longest = max(each["p50_ms"] for each in contenders.values())

    def marks(who: str, each: dict[str, Any]) -> str:
        label = f"{each['p50_ms']:.3g} ms" + (f", {each['over_plain']['ratio']:.2f}x plain" if who != "plain" else "")
        width, colour = f"{0.8 * each['p50_ms'] / longest:.2%}", colour_of(0) if each.get("kernels") else "#888"
        return f'<rect width="{width}" height="15" fill="{colour}"/><text x="{width}" dx="6" y="12">{label}</text>'

    ours = {who: each for who, each in contenders.items() if each.get("kernels")}
    errors = "; ".join(
        f"{who} {each['relative_error']:.1g} on {', '.join(each['kernels'])}" for who, each in ours.items()
    )
    plot = bar_plot((_title_of(who), 15, marks(who, each)) for who, each in contenders.items())
    return f'<h2>{escape(name)}</h2>{plot}<p class="note">Relative errors: {escape(errors)}.</p>'
