"""Networks whose rows or whose library only a closer look shows."""

from linting import expect, expect_in_project

MODULE = """
    import pytorch_lightning as pl
    import torch
    from torch.utils.data import DataLoader
    import store

    def summarise(labels):
        y_test = labels
        print(y_test)

    class Net(pl.LightningModule):
        def forward(self, x):
            return x
        def training_step(self, batch, index):
            x, y = batch
            return torch.nn.functional.mse_loss(self(x), y)
        def validation_step(self, batch, index):
            x, y = batch
            self.log("val_loss", torch.nn.functional.mse_loss(self(x), y))
            summarise(y)

    class Sets:
        def val_batches(self):
            return DataLoader(store.read(2))
"""


def test_a_subpackage_with_the_name_of_a_library(tmp_path):
    code = """
        import torch
        from shop.torch import layers
        net = torch.nn.Sequential(torch.nn.Linear(4, 1), torch.nn.Dropout())
        net.load_state_dict(torch.load("weights.pt"))
        with torch.no_grad():
            print(net(torch.ones(1, 4)))  # expect
    """
    empty = dict.fromkeys(("shop/__init__.py", "shop/torch/__init__.py", "shop/torch/layers.py"), "")
    expect_in_project("missing-eval-mode", tmp_path, {**empty, "shop/jobs/serve.py": code})


def test_a_name_that_a_helper_gives_to_the_validation_rows_of_a_trainer():
    code = """
    net, sets = Net(), Sets()
    trainer = pl.Trainer(callbacks=[pl.callbacks.ModelCheckpoint(monitor="val_loss")])
    trainer.fit(net, DataLoader(store.read(1)), sets.val_batches())
    trainer.test(net, DataLoader(store.read(3)))
    print(trainer.validate(net, sets.val_batches()))
    """
    expect("tuned-on-test", MODULE + code)


def test_twin_loaders_within_a_fit_method():
    code = """
        import torch
        from torch.utils.data import DataLoader

        class Forecaster:
            def fit(self, source):
                train_set = source.prepare("train")
                train_loader = DataLoader(train_set)
                valid_loader = DataLoader(train_set)  # expect
                net = torch.nn.Linear(4, 1)
                optimiser = torch.optim.SGD(net.parameters(), lr=0.1)
                for x, y in train_loader:
                    torch.nn.functional.mse_loss(net(x), y).backward()
                    optimiser.step()
                with torch.no_grad():
                    for x, y in valid_loader:
                        self.error = torch.nn.functional.mse_loss(net(x), y)
    """
    expect("train-test-overlap", code)
