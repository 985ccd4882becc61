"""Every system that can be run, behind one interface. Each module imports its library only when asked."""

from collections.abc import Collection

from inkveil.baselines.finders import huggingface, own, presidio, pretrained
from inkveil.baselines.finders.finder import Finder
from inkveil.baselines.specs import SystemSpec

__all__ = ["Finder", "open_finder"]


def open_finder(spec: SystemSpec, labels: Collection[str], threads: int) -> Finder:
    """`labels` are those of inkveil's that the comparison counts."""
    target = spec.target or ""
    match spec.kind:
        case "model":
            return own.model(target, threads)
        case "pretrained-spacy":
            return pretrained.spacy(target)
        case "pretrained-flair":
            return pretrained.flair(target, threads)
        case "hf":
            return huggingface.classifier(target, threads)
        case "presidio":
            return presidio.analyzer(spec.target, spec.options.get("lang", "en"))
        case tier:
            return own.tier(tier, spec.options.get("policy"), labels, threads)
