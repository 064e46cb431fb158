from collections.abc import Iterator

from mlmistakes_lint.api import Flow, Padded, Problem, Rule

_COLLATORS = {
    "transformers.DataCollatorForLanguageModeling": True,
    "trl.DataCollatorForCompletionOnlyLM": False,
}
"""Each with its default for `mlm`."""


class EosMaskedAsPadding(Rule):
    name = "eos-masked-as-padding"
    code = "MLM611"
    level = "warning"
    summary = "The pad token is the end token, and a collator masks padding out of the labels."
    why = """
        The collator finds padding by its token, so it takes every end of a text out of the loss as well. The
        model is never taught to stop, and runs on to the length limit.
    """
    repair = """
        Give the tokenizer a pad token of its own, or make the labels yourself and pad them with
        `DataCollatorForSeq2Seq`.
    """
    ignore_when = """
        The texts hold no end token, as when a corpus is cut into blocks of one length.
    """
    wrong = """
        from transformers import AutoTokenizer, DataCollatorForLanguageModeling

        tokenizer = AutoTokenizer.from_pretrained("gpt2")
        tokenizer.pad_token = tokenizer.eos_token
        collator = DataCollatorForLanguageModeling(tokenizer, mlm=False)
    """
    right = """
        from transformers import AutoTokenizer, DataCollatorForLanguageModeling

        tokenizer = AutoTokenizer.from_pretrained("gpt2")
        tokenizer.add_special_tokens({"pad_token": "<pad>"})
        collator = DataCollatorForLanguageModeling(tokenizer, mlm=False)
    """
    triggers = ("DataCollatorFor",)

    def check(self, flow: Flow) -> Iterator[Problem]:
        for collator in flow.calls(*_COLLATORS):
            tokenizer = collator.arg(0, "tokenizer")
            padded = [each for each in flow.all(Padded) if each.tokenizer is tokenizer]
            padded = [each for each in padded if each.can_meet(collator)]
            is_causal = collator.constant(1, "mlm", default=_COLLATORS[collator.name]) is False
            if is_causal and padded and padded[-1].with_end:
                yield Problem(
                    collator.site,
                    "the pad token is the end token, and this collator takes it out of the labels, so the "
                    "model never learns to stop; give the tokenizer a pad token of its own",
                    [(padded[-1].site, "pads with the end token"), (collator.site, "masks that token")],
                    witnesses=[collator, padded[-1]],
                )
