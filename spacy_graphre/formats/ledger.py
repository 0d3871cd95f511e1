from dataclasses import dataclass, field

from ..errors import GraphreError

MAX_LOSS = 0.05
_SHOWN = 10


@dataclass
class Ledger:
    """What became of each relation in the input. Every line starts with its place."""

    n_records: int = 0
    n_entities: int = 0
    n_triples: int = 0
    n_unrelated: int = 0  # Pairs labelled as having no relation.
    repeated: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    misaligned: list[str] = field(default_factory=list)  # Entities, which are kept.
    # What was rejected, cancelled or never annotated, and other things that are no loss.
    notes: list[str] = field(default_factory=list)

    @property
    def n_relations(self) -> int:
        return self.n_triples + self.n_unrelated + len(self.repeated) + len(self.lost)

    def require_few_lost(self, max_loss: float) -> None:
        if len(self.lost) > max_loss * self.n_relations:
            more = [f"… and {len(self.lost) - _SHOWN} more"] if len(self.lost) > _SHOWN else []
            raise GraphreError(
                f"{len(self.lost)} of {self.n_relations} relations would be lost, more than "
                f"{max_loss:.0%}. Correct them, or allow the loss with `graphre convert --max-loss "
                "SHARE`; `graphre check` lists them all.\n  "
                + "\n  ".join(self.lost[:_SHOWN] + more)
            )
