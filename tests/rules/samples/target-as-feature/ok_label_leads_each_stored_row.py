import numpy as np
import torch


class Stored(torch.utils.data.Dataset):
    def __getitem__(self, number):
        row = np.frombuffer(self.store.get(number), dtype=np.uint32).astype(int)
        return row[1:], row[0]


net = torch.nn.Linear(2, 1)
optimiser = torch.optim.Adam(net.parameters())
for inputs, label in torch.utils.data.DataLoader(Stored()):
    optimiser.zero_grad()
    torch.nn.MSELoss()(net(inputs).squeeze(1), label).backward()
    optimiser.step()
