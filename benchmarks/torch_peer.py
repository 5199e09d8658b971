"""The word-count network in PyTorch, whose EmbeddingBag is a sparse first product."""

import numpy as np
import torch
from torch import nn


class Bag(nn.Module):
    def __init__(self, X, y, width, batch_size, learning_rate, sparse):
        """Learns by Adagrad on `sparse` gradients, as nnkit does, or else by fused Adam."""
        super().__init__()
        torch.set_num_threads(1)
        torch.manual_seed(0)
        torch.sparse.check_sparse_tensor_invariants.disable()
        self.X, self.batch_size, self.rng = X, batch_size, np.random.default_rng(0)
        self.classes, self.y = np.unique(y, return_inverse=True)
        self.words = nn.EmbeddingBag(X.shape[1], width, mode="sum", sparse=sparse)
        nn.init.normal_(self.words.weight, std=0.1 / X.shape[1] ** 0.5)
        self.bias = nn.Parameter(torch.zeros(width))
        self.last = nn.Linear(width, len(self.classes))
        if sparse:
            self.optimizer = torch.optim.Adagrad(self.parameters(), learning_rate)
        else:
            self.optimizer = torch.optim.Adam(self.parameters(), learning_rate, fused=True)

    def forward(self, X):
        signals = self.words(*map(torch.from_numpy, (X.indices, X.indptr[:-1], X.data)))
        return self.last(torch.tanh(signals + self.bias))

    def epoch(self):
        order = self.rng.permutation(len(self.y))
        X, y = self.X[order], torch.from_numpy(self.y[order])
        for start in range(0, len(y), self.batch_size):
            rows = slice(start, start + self.batch_size)
            self.optimizer.zero_grad()
            nn.functional.cross_entropy(self(X[rows]), y[rows]).backward()
            self.optimizer.step()

    def predict(self, X):
        return self.classes[self(X).argmax(dim=1).numpy()]
