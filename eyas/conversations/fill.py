"""How full a model's window was on a conversation's last call."""

from eyas.providers.models import ModelRef
from eyas.record import Record


class ContextFill(Record, frozen=True):
    tokens: int
    # The provider counted them. Otherwise they are an estimate.
    measured: bool
    # Of the model that answers next. Null where it is not known.
    window: int | None


class Fill(ContextFill, frozen=True):
    """As it is stored, with the window of the model that answered."""

    model: ModelRef
    # The model's runtime named the window, which counts for more than the list of models.
    is_reported: bool
