R"usage(Usage: torchrun-cpp MODEL [OPTIONS]
       torchrun-cpp --operator NAME | --script FILE [OPTIONS]
       torchrun-cpp --gemm N | --self-test

Run or benchmark a TorchScript model. A model file is code: run only those that you trust.

  --sdk DIR            The SDK to use. Default: TORCHPKG_SDK, else the one last built.
  --device NAME        Run on this backend of the SDK. Default: cpu.
  --json               Print one JSON document and nothing else.

In place of a model
  --operator NAME      Call one operator, such as aten::mm, or one from --load-library.
  --script FILE        TorchScript source with a `def forward(self, ...)`.
  --weight NAME=SHAPE  Give the script a random self.NAME, such as w=512x512. May be repeated.

Inputs and outputs
  --input SPEC         One for each argument: 1x3x224x224, 1x128:int64, x.npy, x.npy:float32,
                       or a scalar. Default: the shapes that the model was traced with.
  --seed N             For random inputs. Default: 0.
  --method NAME        Default: forward.
  --load-library FILE  Load custom operators first. May be repeated.
  --output DIR         Write output_0.npy, output_1.npy, ...
  --expect FILE|DIR    Compare the outputs with .npy files, in order, or with a folder that
                       --output wrote. Exit 1 if they differ.
  --rtol X, --atol X   Hold --expect to numpy.allclose; the one not given is 1e-4 or 1e-5.
                       Without either, fp32's ordinary rounding passes too.

Measuring
  --bench              Measure latency.
  --warmup N           Calls before measuring. Default: until the times are stable.
  --iterations N       Calls to measure, for each stream.
  --duration SECONDS   Time to measure for. Default: 2, and at least 10 calls.
  --streams N          Concurrent callers. Default: 1.
  --profile            Print the kernel of each layer, and the time of each operator.
  --trace FILE         Write the profile as a Chrome trace.
  --gemm N             Measure an N x N fp32 product on the SDK's BLAS.
  --self-test          Check the SDK's answers, and the kernels that this CPU selects.

Speed
  --config FILE        The settings that `torchpkg tune` found. Other flags override them.
  --optimize none|auto Run the model on torchpkg's kernels, with the same answers. Default: auto.
  --rewrites A,B,...   Use just these rewrites.
  --precision fp32|fp16|bf16|int8
                       Lower precisions change the answers; the report says by how much.
  --onednn on|off      Whether libtorch's own operators may use oneDNN. Default: on.
  --threads N          For each stream. Default: the cores that affinity and quota allow.
  --cpus LIST          Run on these CPUs, such as 0-31.
  --numa-node N        Take CPUs and memory from this node.
  --huge-pages         Put large tensors on transparent huge pages.

Exit status: 0 done, 1 a check or a step failed, 2 bad usage or input.
)usage"
