import torch
from sklearn.metrics import accuracy_score, f1_score
def validate(model, val_loader):
    model.eval()
    probs, truth = [], []
    for x, y in val_loader:
        probs.append(torch.sigmoid(model(x)))
        truth.append(y)
    probs, truth = torch.cat(probs).numpy(), torch.cat(truth).numpy()
    best, best_cut = 0, 0.5
    for cut in (0.2, 0.4, 0.6):
        f = f1_score(truth, (probs >= cut).astype(int))
        if f > best:
            best, best_cut = f, cut
    return accuracy_score(truth, (probs >= best_cut).astype(int)), best_cut
def train(model, train_loader, val_loader, optimizer, loss_fn):
    for _ in range(5):
        model.train()
        for x, y in train_loader:
            optimizer.zero_grad()
            loss_fn(model(x), y).backward()
            optimizer.step()
        print(validate(model, val_loader))
