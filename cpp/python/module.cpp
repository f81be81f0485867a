// torchpkg._native: NumPy arrays to and from an SDK's runner. It does not link libtorch.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>
#include <list>

#include "base/error.h"
#include "base/options.h"
#include "base/plan_header.h"
#include "base/sample_files.h"
#include "base/text.h"
#include "base/values.h"
#include "client/library.h"
#include "python/kernels.h"
#include "python/remote.h"
#include "session/answers/comparison.h"

namespace py = pybind11;

namespace torchrun {
namespace {

py::dtype NumpyType(const DType& dtype) {
  static const auto* types = [] {
    auto* made = new std::vector<py::dtype>;  // never freed: Python may be gone by then
    for (const DType& each : kDTypes) made->emplace_back(each.name);
    return made;
  }();
  return (*types)[dtype.code];
}

// Arguments as values that point into their Python objects.
class Arguments {
 public:
  explicit Arguments(const py::tuple& arguments, const py::object& keywords = py::none()) {
    for (py::handle argument : arguments) Add(argument, 0);
    if (keywords.is_none() || py::len(keywords) == 0) return;
    const size_t start = values_.size();
    Add(keywords, 0);
    values_[start].kind = TORCHRUN_KEYWORDS;
  }

  Inputs inputs() const { return {values_.data(), static_cast<int64_t>(values_.size())}; }

  // The array in whose memory a result lies, if that was donated. Otherwise none.
  py::handle OwnerOf(const void* data) const {
    for (const py::array& array : arrays_) {
      const auto* const first = static_cast<const char*>(array.data());
      if (data >= first && data < first + array.nbytes()) return array;
    }
    return {};
  }

 private:
  void Add(py::handle object, int depth) {
    if (depth > kMaxNesting)
      throw BadInput(Format("An argument is nested more than %d deep.", kMaxNesting), "Flatten it.");
    if (py::isinstance<py::array>(object)) return AddArray(py::reinterpret_borrow<py::array>(object));
    if (object.is_none()) return Push(TORCHRUN_NONE, 0);
    if (py::isinstance<py::bool_>(object))
      return values_.push_back({TORCHRUN_BOOLEAN, 0, 0, nullptr, nullptr, object.cast<bool>(), 0});
    if (py::isinstance<py::int_>(object)) return AddInteger(object);
    if (py::isinstance<py::float_>(object))
      return values_.push_back({TORCHRUN_REAL, 0, 0, nullptr, nullptr, 0, object.cast<double>()});
    if (py::isinstance<py::str>(object)) {
      std::string& text = strings_.emplace_back(py::reinterpret_borrow<py::str>(object));
      return values_.push_back({TORCHRUN_STRING, 0, static_cast<int64_t>(text.size()), nullptr, text.data(), 0, 0});
    }
    if (py::isinstance<py::dict>(object)) {
      Push(TORCHRUN_DICT, py::len(object));
      for (const auto& [key, item] : py::reinterpret_borrow<py::dict>(object))
        Add(key, depth + 1), Add(item, depth + 1);
      return;
    }
    if (py::isinstance<py::tuple>(object) || py::isinstance<py::list>(object)) {
      Push(py::isinstance<py::tuple>(object) ? TORCHRUN_TUPLE : TORCHRUN_LIST, py::len(object));
      for (py::handle item : object) Add(item, depth + 1);
      return;
    }
    const py::module_ numpy = py::module_::import("numpy");
    if (py::isinstance(object, numpy.attr("number")) || py::isinstance(object, numpy.attr("bool_")))
      return Add(object.attr("item")(), depth + 1);
    if (py::hasattr(object, "__array__")) return AddArray(numpy.attr("asarray")(object));
    throw BadInput(Format("A %s cannot be passed to a model.", Py_TYPE(object.ptr())->tp_name),
                   "Pass arrays, numbers, strings or None, or tuples, lists and dicts of them.");
  }

  void Push(torchrun_kind kind, size_t count) {
    values_.push_back({kind, 0, static_cast<int64_t>(count), nullptr, nullptr, 0, 0});
  }

  void AddInteger(py::handle object) {
    int overflow = 0;
    const int64_t integer = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (overflow) throw BadInput("An integer argument does not fit in 64 bits.", "Pass a smaller one.");
    values_.push_back({TORCHRUN_INTEGER, 0, 0, nullptr, nullptr, integer, 0});
  }

  void AddArray(py::array array) {
    const py::dtype type = array.dtype();
    const DType* dtype = FindDType(type.kind(), type.itemsize());
    if (!dtype) {
      throw BadInput("A model cannot take an array of " + std::string(py::str(type)) + ".",
                     "Convert it with astype() to one of: " + DTypeNames() + ".");
    }
    // A read-only array is copied as well, since a custom operator may write without declaring it.
    const bool usable = (array.flags() & py::array::c_style) && array.writeable() && type.byteorder() != '>' &&
                        reinterpret_cast<uintptr_t>(array.data()) % dtype->size == 0;
    if (!usable) array = array.attr("astype")(NumpyType(*dtype), py::arg("order") = "C");
    // Our own shape: another thread may reshape the array while the GIL is released.
    const Shape& shape = shapes_.emplace_back(array.shape(), array.shape() + array.ndim());
    values_.push_back({TORCHRUN_TENSOR, dtype->code, array.ndim(), shape.data(), array.mutable_data(), 0, 0});
    arrays_.push_back(std::move(array));
  }

  std::vector<torchrun_value> values_;
  std::vector<py::array> arrays_;
  std::vector<Shape> shapes_;
  std::list<std::string> strings_;
};

py::str Decode(const char* text, size_t size) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text, size, "replace"));
}

// Arrays point into the reply, and `owner` keeps it alive.
py::object ToPython(const torchrun_value*& next, const py::capsule& owner, const Arguments& arguments) {
  const torchrun_value& value = *next++;
  switch (value.kind) {
    case TORCHRUN_TENSOR: {
      const py::handle donor = arguments.OwnerOf(value.data);
      return py::array(NumpyType(DTypeOf(value.dtype)), ShapeOf(value), value.data, donor ? donor : owner);
    }
    case TORCHRUN_BOOLEAN:
      return py::bool_(value.integer != 0);
    case TORCHRUN_INTEGER:
      return py::int_(value.integer);
    case TORCHRUN_REAL:
      return py::float_(value.real);
    case TORCHRUN_STRING:
      return Decode(static_cast<const char*>(value.data), value.count);
    case TORCHRUN_TUPLE:
    case TORCHRUN_LIST: {
      py::list items;
      for (int64_t i = 0; i < value.count; ++i) items.append(ToPython(next, owner, arguments));
      return value.kind == TORCHRUN_TUPLE ? py::object(py::tuple(items)) : py::object(items);
    }
    case TORCHRUN_DICT: {
      py::dict items;
      for (int64_t i = 0; i < value.count; ++i) {
        const py::object key = ToPython(next, owner, arguments);
        items[key] = ToPython(next, owner, arguments);
      }
      return py::object(std::move(items));
    }
  }
  return py::none();
}

py::object ValueOf(const Reply& reply, const Arguments& arguments) {
  if (reply->count == 0) return py::none();
  const py::capsule owner(new Reply(reply), [](void* kept) { delete static_cast<Reply*>(kept); });
  const torchrun_value* next = reply->values;
  return ToPython(next, owner, arguments);
}

template <typename Work>
Reply WithoutGil(const Work& work) {
  const py::gil_scoped_release released;
  return work();
}

void RaiseInPython(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const py::object type = py::module_::import("torchpkg.errors")
                                .attr(error.status() == TORCHRUN_BAD_INPUT ? "InputError" : "TorchpkgError");
    const py::tuple parts = Decode(error.what(), std::strlen(error.what())).attr("rsplit")("\n", 1);
    PyErr_SetObject(type.ptr(), type(*parts, py::arg("code") = error.code()).ptr());
  }
}

}  // namespace
}  // namespace torchrun

PYBIND11_MODULE(_native, module) {
  using namespace torchrun;
  using Options = std::vector<std::string>;
  py::register_local_exception_translator(RaiseInPython);

  py::class_<Connection>(module, "Connection")
      .def("open", [](Connection& runner, const Options& options) { WithoutGil([&] { return runner.Open(options); }); })
      .def(
          "run",
          [](Connection& runner, const py::tuple& given, const py::object& keywords, const std::string& method) {
            const Arguments arguments(given, keywords);
            return ValueOf(WithoutGil([&] { return runner.Run(method, arguments.inputs()); }), arguments);
          },
          py::arg(), py::arg() = py::none(), py::arg() = "")
      .def(
          "fork",
          [](Connection& runner, const py::object&) {
            const py::gil_scoped_release released;
            return runner.Fork();
          },
          py::keep_alive<0, 2>())
      .def("reset", &Connection::Reset, py::call_guard<py::gil_scoped_release>())
      .def("request",
           [](Connection& runner, const std::string& command, const Options& options, const py::tuple& given) {
             const Arguments arguments(given);
             const Reply reply = WithoutGil([&] { return runner.Request(command, options, arguments.inputs()); });
             return py::make_tuple(py::str(reply->text), ValueOf(reply, arguments));
           });
  py::enum_<Scope>(module, "Scope")
      .value("COMMAND", Scope::kCommand)
      .value("PROCESS", Scope::kProcess)
      .value("MODEL", Scope::kModel)
      .value("CALL", Scope::kCall)
      .value("REQUEST", Scope::kRequest);
  py::class_<Option>(module, "Option")
      .def_readonly("name", &Option::name)
      .def_readonly("key", &Option::key)
      .def_readonly("value", &Option::value)
      .def_readonly("scope", &Option::scope)
      .def_property_readonly("is_comma_list", &Option::IsCommaList);
  module.def("options", &torchrun::Options);
  module.def("usage", &Usage);
  module.def("open_library", &OpenLibrary, py::call_guard<py::gil_scoped_release>());
  module.def("plan_needs_libtorch", [](const std::string& path) {
    const std::optional<PlanHeader> header = PeekAtPlan(path);
    return header ? std::optional(header->needs_libtorch == 1) : std::nullopt;
  });
  module.attr("USUAL_SHARE") = kUsualShare;
  py::class_<Comparison>(module, "Comparison")
      .def(py::init([](const py::tuple& actual, const py::tuple& expected, double share) {
        const Arguments ours(actual), theirs(expected);
        Comparison comparison({share});
        comparison.Add(ours.inputs().values, ours.inputs().count, theirs.inputs().values, theirs.inputs().count);
        return comparison;
      }))
      .def_property_readonly("agrees", &Comparison::agrees)
      .def_property_readonly("same_structure", &Comparison::same_structure)
      .def_property_readonly("max_abs", &Comparison::max_abs)
      .def_property_readonly("relative", &Comparison::relative)
      .def_property_readonly("detail", &Comparison::Detail);
  module.def("list_samples", [](const std::string& folder) {
    const std::vector<std::string> names = ListSamples(folder);
    return std::vector<py::bytes>(names.begin(), names.end());
  });
  module.def("open_socket", &OpenSocket);
  BindKernels(module);
}
