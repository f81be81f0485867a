"""Real architectures from torchvision, timm and transformers, with random weights. The text and speech ones are built
narrow and shallow, which keeps every operator and saves minutes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
import torchvision
import transformers

Arguments = tuple[torch.Tensor, ...]
VOCABULARY = 500


@dataclass(frozen=True)
class Architecture:
    field: str
    make: Callable[[], torch.nn.Module]
    arguments: Callable[[int], Arguments]  # of the first shape, 0, or the second
    varying: tuple[int, ...]  # the axes of each argument that differ between the two


class Outputs(torch.nn.Module):
    """Takes a model's keywords by position, and gives its first tensor."""

    def __init__(self, model: torch.nn.Module, *names: str) -> None:
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *arguments: torch.Tensor) -> Any:
        answer = self.model(**dict(zip(self.names, arguments, strict=True))) if self.names else self.model(*arguments)
        return next(iter(answer.values())) if isinstance(answer, dict) else answer


def _vision(make: Callable[[], torch.nn.Module], side: int, other_side: int = 0) -> Architecture:
    def arguments(shape: int) -> Arguments:
        length = other_side if shape and other_side else side
        return (torch.randn(2 + shape, 3, length, length),)

    return Architecture("vision", make, arguments, (0, 2, 3) if other_side else (0,))


def _torchvision(name: str, side: int, other_side: int = 0, **options: Any) -> Architecture:
    return _vision(lambda: Outputs(torchvision.models.get_model(name, **options)), side, other_side)


def _timm(name: str, side: int, other_side: int = 0, **options: Any) -> Architecture:
    return _vision(lambda: Outputs(timm.create_model(name, **options)), side, other_side)


def _hub(kind: str, names: tuple[str, ...], loader: Any = transformers.AutoModel, **config: Any) -> torch.nn.Module:
    return Outputs(loader.from_config(transformers.AutoConfig.for_model(kind, **config)), *names)


def _tokens(shape: int, count: int = 2) -> Arguments:
    ids = torch.randint(5, VOCABULARY, (2 + shape, 12 + 9 * shape))
    mask = torch.ones_like(ids)
    mask[1, -3:] = 0
    return (ids, mask, ids.flip(1))[:count]


_SMALL = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 128}
_SMALL_PAIR = {"d_model": 64, "encoder_layers": 2, "decoder_layers": 2, "encoder_attention_heads": 4}
_SMALL_PAIR |= {"decoder_attention_heads": 4, "encoder_ffn_dim": 128, "decoder_ffn_dim": 128}
_TEXT = {"vocab_size": VOCABULARY, "use_cache": False, "pad_token_id": 1, "bos_token_id": 2, "eos_token_id": 3}


def _text(kind: str, loader: Any = transformers.AutoModel, **config: Any) -> Architecture:
    make = partial(_hub, kind, ("input_ids", "attention_mask"), loader, **{**_SMALL, **_TEXT, **config})
    return Architecture("text", make, _tokens, (0, 1))


def _decoder(kind: str, **config: Any) -> Architecture:
    return _text(kind, transformers.AutoModelForCausalLM, **config)


def _translator(kind: str, **config: Any) -> Architecture:
    make = partial(_hub, kind, ("input_ids", "attention_mask", "decoder_input_ids"), **_TEXT, **config)
    return Architecture("text", make, partial(_tokens, count=3), (0, 1))


def _waveform(kind: str) -> Architecture:
    make = partial(_hub, kind, ("input_values",), **_SMALL, conv_dim=(32,) * 7)
    return Architecture("speech", make, lambda shape: (torch.randn(2 + shape, 8000 + 4000 * shape),), (0, 1))


def _hub_vision(kind: str, side: int, loader: Any = transformers.AutoModel, **config: Any) -> Architecture:
    return _vision(partial(_hub, kind, ("pixel_values",), loader, **config), side)


ARCHITECTURES = {
    "resnet18": _torchvision("resnet18", 64, 96),
    "resnext50_32x4d": _torchvision("resnext50_32x4d", 64, 96),
    "mobilenet_v3_small": _torchvision("mobilenet_v3_small", 64, 96),
    "efficientnet_b0": _torchvision("efficientnet_b0", 64, 96),
    "densenet121": _torchvision("densenet121", 64, 96),
    "squeezenet1_1": _torchvision("squeezenet1_1", 64),
    "shufflenet_v2_x0_5": _torchvision("shufflenet_v2_x0_5", 64, 96),
    "googlenet": _torchvision("googlenet", 64, aux_logits=False, init_weights=False, transform_input=True),
    "regnet_y_400mf": _torchvision("regnet_y_400mf", 64, 96),
    "convnext_tiny": _torchvision("convnext_tiny", 64, 96),
    "swin_v2_t": _torchvision("swin_v2_t", 64),
    "lraspp_mobilenet_v3_large": _torchvision("lraspp_mobilenet_v3_large", 64, 96, weights_backbone=None),
    "deeplabv3_mobilenet_v3_large": _torchvision("deeplabv3_mobilenet_v3_large", 64, 96, weights_backbone=None),
    "vit_tiny_patch16_224": _timm("vit_tiny_patch16_224", 64, img_size=64, depth=3),
    "mobilevit_xxs": _timm("mobilevit_xxs", 64),
    "levit_128s": _timm("levit_128s", 224),
    "poolformer_s12": _timm("poolformer_s12", 64, 96),
    "convnextv2_atto": _timm("convnextv2_atto", 64, 96),
    "ghostnet_050": _timm("ghostnet_050", 64),
    "tf_efficientnet_lite0": _timm("tf_efficientnet_lite0", 64),
    "edgenext_xx_small": _timm("edgenext_xx_small", 64),
    "eca_nfnet_l0": _timm("eca_nfnet_l0", 64),
    "resnest14d": _timm("resnest14d", 64),
    "efficientvit_b0": _timm("efficientvit_b0", 64),
    "segformer": _hub_vision("segformer", 64, transformers.AutoModelForSemanticSegmentation),
    "dinov2": _hub_vision("dinov2", 56, **_SMALL, image_size=84),
    "clip_vision_model": _hub_vision("clip_vision_model", 64, **_SMALL, image_size=64),
    "yolos": _hub_vision("yolos", 64, transformers.AutoModelForObjectDetection, **_SMALL, image_size=[96, 96]),
    "bert": _text("bert"),
    "roberta": _text("roberta"),
    "distilbert": _text("distilbert"),
    "albert": _text("albert"),
    "mpnet": _text("mpnet"),
    "deberta-v2": _text("deberta-v2", relative_attention=True, position_buckets=8, pos_att_type=["p2c", "c2p"]),
    "modernbert": _text("modernbert", cls_token_id=2, sep_token_id=3, local_attention=8),
    "gpt2": _decoder("gpt2"),
    "llama": _decoder("llama", num_key_value_heads=2),
    "qwen3": _decoder("qwen3", num_key_value_heads=2, head_dim=16),
    "gemma2": _decoder("gemma2", num_key_value_heads=2, head_dim=16, sliding_window=8),
    "phi": _decoder("phi"),
    "bloom": _decoder("bloom"),
    "t5": _translator("t5", d_model=64, d_kv=16, d_ff=128, num_layers=2, num_heads=4),
    "bart": _translator("bart", **_SMALL_PAIR),
    "wav2vec2": _waveform("wav2vec2"),
    "wavlm": _waveform("wavlm"),
    "wav2vec2-conformer": _waveform("wav2vec2-conformer"),
    "whisper": Architecture(
        "speech",
        partial(
            _hub, "whisper", ("input_features", "decoder_input_ids"), **_SMALL_PAIR, **_TEXT, max_source_positions=50
        ),
        lambda shape: (torch.randn(2 + shape, 80, 100), _tokens(shape)[0][:, :6].contiguous()),
        (0,),
    ),
    "audio-spectrogram-transformer": Architecture(
        "speech",
        partial(_hub, "audio-spectrogram-transformer", ("input_values",), **_SMALL, max_length=64, num_mel_bins=32),
        lambda shape: (torch.randn(2 + shape, 64, 32),),
        (0,),
    ),
    # No step was written for these, so they show what to expect of an unknown model.
    "mnasnet0_5": _torchvision("mnasnet0_5", 64, 96),
    "skresnet18": _timm("skresnet18", 64, 96),
    "xcit_nano_12_p16_224": _timm("xcit_nano_12_p16_224", 64, depth=2),
    "coat_lite_tiny": _timm("coat_lite_tiny", 64, img_size=64),
    "cait_xxs24_224": _timm("cait_xxs24_224", 64, img_size=64, depth=2),
    "gmlp_ti16_224": _timm("gmlp_ti16_224", 64, img_size=64),
    "halonet26t": _timm("halonet26t", 256),
    "pvt_v2_b0": _timm("pvt_v2_b0", 64),
    "eva02_tiny_patch14_224": _timm("eva02_tiny_patch14_224", 56, img_size=56, depth=2),
    "beit": _hub_vision("beit", 64, **_SMALL, image_size=64, use_relative_position_bias=True),
    "glpn": _hub_vision("glpn", 64, transformers.AutoModelForDepthEstimation, depths=[1, 1, 1, 1]),
    "convbert": _text("convbert", embedding_size=64),
    "squeezebert": _text("squeezebert", embedding_size=64),
    "roformer": _text("roformer"),
    "mobilebert": _text("mobilebert"),
    "fnet": Architecture(
        "text", partial(_hub, "fnet", ("input_ids",), **_SMALL, **_TEXT), partial(_tokens, count=1), (0, 1)
    ),
    "mistral": _decoder("mistral", num_key_value_heads=2, sliding_window=8),
    "mixtral": _decoder("mixtral", num_key_value_heads=2, num_local_experts=2, num_experts_per_tok=1),
    "gpt_neox": _decoder("gpt_neox"),
    "gptj": _decoder("gptj", rotary_dim=8),
    "opt": _decoder("opt", ffn_dim=128, word_embed_proj_dim=64),
    "falcon": _decoder("falcon"),
    "hubert": _waveform("hubert"),
    "sew": Architecture(
        "speech", partial(_hub, "sew", ("input_values",), **_SMALL), lambda shape: (torch.randn(2 + shape, 8000),), (0,)
    ),
}


def export(name: str, folder: Path) -> None:
    """Writes model.pt2, and for each shape N its inputs as N_0.npy and so on, and PyTorch's answer as N.npy."""
    architecture = ARCHITECTURES[name]
    torch.manual_seed(0)
    model = architecture.make().eval()
    _wake(model, architecture.arguments(1))
    example = architecture.arguments(0)
    varying = tuple(dict.fromkeys(architecture.varying, torch.export.Dim.AUTO) for _ in example)
    folder.mkdir(parents=True, exist_ok=True)
    with torch.no_grad():
        for shape, arguments in enumerate((example, architecture.arguments(1))):
            for number, argument in enumerate(arguments):
                np.save(folder / f"{shape}_{number}.npy", argument.numpy())
            np.save(folder / f"{shape}.npy", model(*arguments).numpy())
        torch.export.save(torch.export.export(model, example, dynamic_shapes=(varying,)), folder / "model.pt2")


def _wake(model: torch.nn.Module, arguments: Arguments) -> None:
    """Fresh weights switch whole branches off with zeros, and let the signal die out. Either would hide a fault."""
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.abs().max() < 1e-4:
                parameter.normal_(0, 0.1)
        norms = [part for part in model.modules() if isinstance(part, torch.nn.modules.batchnorm._BatchNorm)]
        for norm in norms:
            norm.train().momentum = 1
        model(*arguments)
        for norm in norms:
            norm.running_var += 0.01 * norm.running_var.mean()
    model.eval()
