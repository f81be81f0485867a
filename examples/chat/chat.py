"""Chats with a plan from export.py, a line of standard input at a time: python chat.py NAME MODEL.plan [SDK]"""

import sys

import numpy as np
from transformers import AutoTokenizer

import torchpkg

MOST_TOKENS = 256  # of one reply


class Chat:
    def __init__(self, name: str, plan: str, sdk: str | None = None) -> None:
        self.tokenizer, self.runner = AutoTokenizer.from_pretrained(name), torchpkg.Runner(plan, sdk)
        self.messages: list[dict[str, str]] = []
        self.cached: list[int] = []

    def next_token(self, ids: list[int]) -> int:
        """Only what follows the part that is in the cache is computed."""
        kept = 0
        while kept < min(len(self.cached), len(ids) - 1) and self.cached[kept] == ids[kept]:
            kept += 1
        logits = self.runner.run(np.array([ids[kept:]]), np.arange(kept, len(ids)))
        self.cached = list(ids)
        return int(logits[0, -1].argmax())

    def reply(self, text: str) -> str:
        messages = [*self.messages, {"role": "user", "content": text}]
        prompt = self.tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
        answer: list[int] = []
        while len(answer) < MOST_TOKENS and (token := self.next_token(prompt + answer)) != self.tokenizer.eos_token_id:
            answer.append(token)
        self.messages = [*messages, {"role": "assistant", "content": self.tokenizer.decode(answer)}]
        return self.messages[-1]["content"]


if __name__ == "__main__":
    chat = Chat(*sys.argv[1:])
    for line in sys.stdin:
        try:
            print(chat.reply(line.strip()), end="\n\n", flush=True)
        except torchpkg.InputError as error:
            print(f"{error.cause} The chat starts again.\n", flush=True)
            chat.messages = []
