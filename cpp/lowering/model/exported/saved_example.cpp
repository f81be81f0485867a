#include "lowering/model/exported/saved_example.h"

#include <caffe2/serialize/inline_container.h>

#include <sstream>

#include "lowering/model/convert.h"
#include "lowering/model/exported/weights.h"
#include "reader/pickle.h"

namespace torchrun::exported {

bool TakeSavedValues(const Archive& archive, const std::string& member, const Contract& contract,
                     Example& example) try {
  LeafShapes shapes;
  for (const Leaf& leaf : contract.leaves()) {
    auto& shape = shapes.emplace_back();
    if (leaf.dtype) shape.emplace();
    for (size_t axis = 0; shape && axis < leaf.sizes.size(); ++axis) shape->push_back(leaf.sizes[axis].value.value());
  }
  if (std::none_of(shapes.begin(), shapes.end(), [](const auto& shape) { return shape.has_value(); }))
    return example.has_values = true;

  std::istringstream bytes(archive.ReadText(member));
  caffe2::serialize::PyTorchStreamReader saved(&bytes);
  const auto read = [&](const std::string& name) {
    // torch.save compresses nothing.
    TORCH_CHECK(saved.getRecordSize(name) <= archive.members().at(member).size);
    auto [data, size] = saved.getRecord(name);
    return c10::Storage({}, size, std::move(data));
  };
  const c10::Storage pickle = read("data.pkl");
  const auto tensors =
      FindPickledTensors({static_cast<const char*>(pickle.data()), pickle.nbytes()}, contract.signature(), shapes);
  if (!tensors) return false;
  auto next = tensors->begin();
  const c10::IValue arguments = MapTensors(c10::ivalue::Tuple::create(example.arguments), [&](const at::Tensor& like) {
    const PickledTensor& tensor = *next++;
    const at::Tensor view =
        ViewOf(read("data/" + tensor.storage), like.scalar_type(), tensor.offset, tensor.sizes, tensor.strides);
    TORCH_CHECK(view.defined());
    return view.clone(at::MemoryFormat::Contiguous);
  });
  example = {arguments.toTupleRef().elements().vec(), /*has_values=*/true};
  return true;
} catch (const std::exception& error) {
  if (IsOutOfMemory(error)) throw;
  return false;
}

}  // namespace torchrun::exported
