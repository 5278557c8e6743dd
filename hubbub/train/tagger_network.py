"""The tagger's network in torch, for training. `models.tagger` runs the same weights."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from hubbub.models.tagger import MAY_FOLLOW
from hubbub.text.roles import TAGS

_WIDTH = 256
_DROPOUT = 0.2


class TaggerNetwork(nn.Module):
    """Takes sentences of equal length, so nothing is padded."""

    def __init__(self, features: int, parts_of_speech: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(features, _WIDTH)
        self.lstms = nn.ModuleList(
            nn.LSTM(_WIDTH, _WIDTH // 2, bidirectional=True, batch_first=True) for _ in range(3)
        )
        self.is_verb = nn.Linear(_WIDTH, 1)
        # Parts of speech are learnt only because that teaches the first LSTM some syntax.
        self.part = nn.Linear(_WIDTH, parts_of_speech)
        self.verb = nn.Linear(_WIDTH, _WIDTH)
        # Marks a word as before the verb, the verb, or after it.
        self.place = nn.Parameter(torch.randn(3, _WIDTH) * 0.5)
        self.tag = nn.Linear(_WIDTH, len(TAGS))
        self.transitions = nn.Parameter(torch.zeros(len(TAGS), len(TAGS)))

    def read(self, features: Tensor) -> Tensor:
        return self._step(0, self.narrow(self._drop(features)))

    def tag_scores(self, states: Tensor, verbs: Tensor) -> Tensor:
        """`[verbs, words, tags]`, from a copy of its sentence's states for each verb."""
        places = torch.sign(torch.arange(states.shape[1]) - verbs[:, None]) + 1
        verb = self.verb(states[torch.arange(len(verbs)), verbs])
        states = states + verb[:, None] + nn.functional.embedding(places, self.place)
        scores: Tensor = self.tag(self._drop(self._step(2, self._step(1, states))))
        return scores

    def path_loss(self, scores: Tensor, tags: Tensor) -> Tensor:
        """The negative log-likelihood of a linear-chain CRF that starts from the tag O."""
        steps = self.transitions.exp() * torch.from_numpy(MAY_FOLLOW)
        scores = scores.log_softmax(-1)
        mass, log_total = torch.eye(len(TAGS))[:1], torch.zeros(())
        for likelihood in (scores.exp() + 1e-12).unbind(1):
            mass = (mass @ steps) * likelihood
            total = mass.sum(-1, keepdim=True)
            mass, log_total = mass / total, log_total + total.log().sum()
        before = nn.functional.pad(tags[:, :-1], (1, 0))
        true = scores.gather(2, tags[..., None]).sum() + self.transitions[before, tags].sum()
        return log_total - true

    def _step(self, layer: int, states: Tensor) -> Tensor:
        change: Tensor = self.lstms[layer](self._drop(states))[0]
        return nn.functional.layer_norm(states + 2 * change, (_WIDTH,))

    def _drop(self, states: Tensor) -> Tensor:
        # One mask for all the words of a sentence, which suits an LSTM and is cheaper to draw.
        return states * dropout(torch.ones_like(states[:, :1]), _DROPOUT, self.training)
