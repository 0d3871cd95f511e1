"""Context ⊕ POS ⊕ characters ⊕ entity types → BiLSTM (MA-DCGCN, eq. 1 to 4)."""

import torch
from torch import Tensor, nn

from .dropout import Dropout
from .network import Sizes, Words

N_POS_TAGS = 21
N_CHARACTERS = 512


class CharCNN(nn.Module):
    """max over a word's characters of ReLU(a convolution three characters wide)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(N_CHARACTERS, width, padding_idx=0)
        self.convolve = nn.Conv1d(width, width, kernel_size=3, padding=1)

    def forward(self, spellings: Tensor) -> Tensor:
        """(forms, characters) → (forms, width)"""
        # As a float32 product, since any other kernel is compiled anew for each number of forms.
        trigrams = self.embed(nn.functional.pad(spellings, (1, 1)).unfold(1, 3, 1)).flatten(2)
        kernel = self.convolve.weight.mT.flatten(1)
        with torch.autocast(spellings.device.type, enabled=False):
            features = nn.functional.linear(trigrams, kernel, self.convolve.bias).relu()
        return (features * (spellings > 0)[:, :, None]).amax(dim=1)


class BiLSTM(nn.Module):
    """h_i = [forward_i; backward_i], zero on padding.

    Reversing each row within its own length keeps padding out of both directions. Packed
    sequences would too, but they miss the CPU's fused kernel.
    """

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, width, batch_first=True)
        self.leftward = nn.LSTM(input_width, width, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """(batch, n, input_width) → (batch, n, 2 * width)"""
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirrored = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - positions, positions)

        def reverse(states: Tensor) -> Tensor:
            return states.gather(1, mirrored[:, :, None].expand_as(states))

        directions = [_run(self.rightward, inputs), reverse(_run(self.leftward, reverse(inputs)))]
        return torch.cat(directions, dim=2) * mask[:, :, None]


def _run(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    # CUDA's autocast runs an LSTM in float16 even if asked for bfloat16, and gradients underflow.
    with torch.autocast("cuda", enabled=False):
        return lstm(inputs.float() if inputs.is_cuda else inputs)[0]


class TokenEncoder(nn.Module):
    """A width of 0 leaves that part out."""

    def __init__(
        self,
        sizes: Sizes,
        *,
        use_context: bool,
        pos_width: int,
        char_width: int,
        type_width: int,
        lstm_width: int,
        mask_entities: bool = False,
    ) -> None:
        super().__init__()
        self.use_context = use_context
        self.mask_entities = mask_entities
        self.pos = nn.Embedding(N_POS_TAGS, pos_width) if pos_width else None
        self.chars = CharCNN(char_width) if char_width else None
        # Multiplying by a word's types embeds each of the entities that overlap on it.
        self.types = nn.Embedding(sizes.n_types, type_width) if type_width else None
        input_width = sizes.context_width * use_context + pos_width + char_width + type_width
        self.lstm = BiLSTM(input_width, lstm_width) if lstm_width else None
        self.dropout = Dropout()
        self.output_width = 2 * lstm_width or input_width

    def forward(self, words: Words) -> Tensor:
        """→ (batch, n, output_width)"""
        features = [words.context] if self.use_context else []
        if self.chars is not None:
            features.append(nn.functional.embedding(words.forms, self.chars(words.spellings)))
        if self.mask_entities:
            outside = words.types.sum(dim=2, keepdim=True) == 0
            features = [feature * outside for feature in features]
        if self.pos is not None:
            features.append(self.pos(words.pos))
        if self.types is not None:
            features.append(words.types @ self.types.weight)
        inputs = self.dropout(torch.cat(features, dim=2))
        return inputs if self.lstm is None else self.lstm(inputs, words.mask)
