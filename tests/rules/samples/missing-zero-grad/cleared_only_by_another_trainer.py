import torch


class GraphTrainer:
    def run(self, batches):
        for x, y in batches:
            self.optimizer.zero_grad()
            torch.nn.functional.mse_loss(self.net(x), y).backward()
            self.optimizer.step()


class TableTrainer:
    def run(self, batches):
        for x, y in batches:
            torch.nn.functional.mse_loss(self.net(x), y).backward()
            self.optimizer.step()  # expect
