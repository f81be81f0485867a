"""A Llama-shaped model of transformers as a GGUF file, quantised as llama-quantize does it."""

from pathlib import Path
from typing import Any

import gguf

_ROTATED_HEADS = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}


def write_gguf(model: Any, kind: str, path: Path) -> None:
    """It has no tokenizer. The embedding is Q8_0 in a Q4_0 file too, as its width is no multiple of 256."""
    config = model.config
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_vocab_size(config.vocab_size)
    writer.add_tokenizer_model("no_vocab")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, parameter in model.named_parameters():
        weight = parameter.detach().float().numpy()
        if heads := _ROTATED_HEADS.get(name.split(".")[-2]):  # llama.cpp turns neighbours, and transformers halves
            weight = weight.reshape(getattr(config, heads), 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
        numbers = gguf.GGMLQuantizationType["F32" if weight.ndim == 1 else "Q8_0" if "embed" in name else kind]
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weight, numbers), raw_dtype=numbers)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
