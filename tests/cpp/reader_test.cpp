#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>

#include "reader/compiled_source.h"
#include "reader/conditions.h"
#include "reader/pickle.h"
#include "reader/respell.h"
#include "reader/zip.h"

namespace torchrun::exported {
namespace {

const std::string kDecoder =
    std::filesystem::path(__FILE__).parent_path() / "../data/exported/2.9.1/decoder-decomposed.pt2";
const std::string kScript = std::filesystem::path(__FILE__).parent_path() / "../../examples/digit/digit.pt";

int FuzzRounds(int usual) {
  const char* factor = std::getenv("TORCHRUN_FUZZ_FACTOR");
  return usual * static_cast<int>(ParseInteger(factor ? factor : "").value_or(1));
}

std::string Member(const Zip& zip, const std::string& name) { return zip.Read(zip.members().at(name)); }

Program ProgramOf(const std::string& text) { return ReadProgram(CheckedJson(text, "m"), "m"); }

TEST(Crc32, IsTheStandardOneHoweverTheBytesAreSplit) {
  EXPECT_EQ(Crc32("123456789"), 0xCBF43926);
  EXPECT_EQ(Crc32({}, 7), 7u);
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    std::string bytes(random() % 100, '\0');
    uint32_t one_by_one = 0;
    for (char& byte : bytes) {
      byte = static_cast<char>(random());
      one_by_one = Crc32({&byte, 1}, one_by_one);
    }
    const size_t cut = random() % (bytes.size() + 1);
    EXPECT_EQ(Crc32(bytes.substr(cut), Crc32(bytes.substr(0, cut))), one_by_one);
  }
}

void ExpectSpoiltCopiesToBeRefusedOrRight(const std::string& archive) {
  const Zip whole(archive);
  std::map<uint32_t, std::string> contents;
  for (const auto& [name, member] : whole.members()) {
    ASSERT_EQ(whole.CrcOf(member), member.crc) << name;
    contents[member.crc] = whole.Read(member);
    ASSERT_EQ(Crc32(contents[member.crc]), member.crc) << name;
  }
  const std::string original = *ReadText(archive), path = testing::TempDir() + Format("spoilt%d.zip", getpid());
  std::mt19937 random(2);
  int refused = 0;
  for (int i = 0; i < FuzzRounds(600); ++i) {
    std::string bytes = original;
    // Mostly in the directory, which is at the end.
    for (int left = 1 + random() % 4; left > 0; --left)
      bytes[bytes.size() - 1 -
            random() % (i % 4 == 0   ? bytes.size()
                        : i % 4 == 1 ? 120
                                     : 2000)] = "\0\1\xff\x7f"[random() % 4];
    std::ofstream(path, std::ios::binary) << (i % 10 ? bytes : bytes.substr(0, random() % bytes.size()));
    try {
      const Zip zip(path);
      for (const auto& [name, member] : zip.members()) {
        if (member.crc != 0 && zip.CrcOf(member) == member.crc) {
          EXPECT_TRUE(zip.Read(member) == contents[member.crc]);
        }
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  std::filesystem::remove(path);
  EXPECT_GT(refused, 100);
}

TEST(Zip, ASpoiltArchiveIsRefusedOrItsMembersAreAsTheyWere) { ExpectSpoiltCopiesToBeRefusedOrRight(kDecoder); }

TEST(Zip, ASpoiltCompressedMemberIsRefusedOrAsItWas) {
  const Zip zip(kScript);
  const auto is_compressed = [](const auto& entry) { return entry.second.is_compressed; };
  ASSERT_TRUE(std::any_of(zip.members().begin(), zip.members().end(), is_compressed));
  ExpectSpoiltCopiesToBeRefusedOrRight(kScript);
}

TEST(Zip, AMemberThatInflatesToLessThanItsSizeIsRefused) {
  const Zip zip(kScript);
  int compressed = 0;
  for (const auto& [name, member] : zip.members()) {
    if (!member.is_compressed) continue;
    Zip::Member longer = member, cut = member;
    ++longer.size;
    cut.stored_size /= 2;
    EXPECT_THROW(zip.Read(longer), Error) << name;
    EXPECT_THROW(zip.CrcOf(cut), Error) << name;
    ++compressed;
  }
  EXPECT_GT(compressed, 0);
}

TEST(Program, IsReadAndItsOperatorsGetTheirUsualNames) {
  Program program = ProgramOf(Member(Zip(kDecoder), "models/model.json"));
  EXPECT_EQ(program.signature.names, std::vector<std::string>{"ids"});
  Respell(program.graph);
  std::map<std::string, int> counts;
  for (const Step& step : program.graph.steps) ++counts[Split(step.target + "....", '.')[3]];
  EXPECT_EQ(std::tuple(counts["layer_norm"], counts["softmax"]), std::tuple(1, 1));
  EXPECT_EQ(counts["native_layer_norm"] + counts["_softmax"], 0);
}

TEST(Program, SpoiltTextIsReadOrRefused) {
  const std::string original = Member(Zip(kDecoder), "models/model.json");
  std::mt19937 random(3);
  // A string or what lies between two, so that most changes leave JSON.
  const auto piece = [&](const std::string& text) {
    const size_t start = text.find('"', random() % (text.size() - 200)) + 1;
    return std::pair(start, text.find('"', start) - start);
  };
  int read = 0, refused = 0;
  for (int i = 0; i < FuzzRounds(250); ++i) {
    std::string text = original;
    const auto [at, length] = piece(text);
    const auto [from, count] = piece(text);
    text.replace(at, length, original.substr(from, count));
    try {
      Program program = ProgramOf(text);
      Respell(program.graph);
      ++read;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(std::min(read, refused), 10);
}

TEST(Program, NestingHasALimit) {
  const auto nested = [](int depth) {
    std::string spec = R"({"type": null})";
    for (; depth > 0; --depth)
      spec = R"({"type": "builtins.list", "context": "null", "children_spec": [)" + spec + "]}";
    return "[1, " + spec + "]";
  };
  const std::string empty = R"({"type": "builtins.dict", "context": "[]", "children_spec": []})";
  const std::string none = R"([1, {"type": "t", "context": "null", "children_spec": [)" + empty + "," + empty + "]}]";
  EXPECT_EQ(ReadSignature(none, nested(kMostDepth), "m").result.Leaves(), 1u);
  EXPECT_THROW(ReadSignature(none, nested(kMostDepth + 1), "m"), Error);
  EXPECT_THROW(
      ReadSignature(
          R"([1, {"type": "t", "context": "", "children_spec": [{"type": "t", "context": "", "children_spec": [{"type": null}]},)" +
              empty + "]}]",
          "[]", "m"),
      Error);
  EXPECT_THROW(ProgramOf(std::string(200'000, '[') + std::string(200'000, ']')), Error);
}

std::optional<double> ValueOf(const std::string& text) {
  const auto formula = Formula::Parse(text, [](const KeyPath& path) {
    return path == KeyPath{"s0"}                             ? std::optional<size_t>(0)
           : path == KeyPath{"L", "d", "a b", "size()", "1"} ? std::optional<size_t>(1)
                                                             : std::nullopt;
  });
  return formula ? std::optional(formula->Evaluate({7, 12})) : std::nullopt;
}

TEST(Formula, HasPythonsMeaning) {
  const std::pair<const char*, double> cases[] = {
      {"Add(Mul(Integer(2), Symbol('s0', positive=True, integer=True)), Integer(-1), Integer(3))", 16},
      {"1 + (((-3) + L['d']['a b'].size()[1]) // 2)", 5},
      {"-7 // 2", -4},
      {"-7 % 3", 2},
      {"-2**2", -4},
      {"2**3**2", 512},
      {"10 - 3 - 2", 5},
      {"not 1 == 2 and 3 < 2 or 4 >= 4", 1},
      {"max(5, s0, 6) < 90", 1},
      {"math.trunc(1.5*torch.sym_float(s0))", 10},
      {"s0 & (-1) + s0 == 6", 1},
      {"1 | 6 ^ 3 & 2 << 0", 5},
      {"-s0 >> 1", -4},
      {"1e-05*s0 < 1.0e+3", 1},
      {"(2 if s0 > 9 else 3 if s0 else 1 // 0) < math.inf", 1},
      {"s0 != 9223372036854775807", 1},
      {"L[\"d\"]['a b'].size()[1]", 12},
      {"round(2.5)", 2}};
  for (const auto& [text, value] : cases) EXPECT_EQ(ValueOf(text), value) << text;
  for (const char* unknown :
       {"1 // 0 != 3", "not 1 % 0", "max(1, 1 / 0)", "1 / 0 and 0", "3**40 % 2", "3**40 == 3**40 + 1"})
    EXPECT_TRUE(std::isnan(ValueOf(unknown).value())) << unknown;
  for (const std::string bad : {"", "1 +", "(1", "s1", "f(1)", "1 < 2 < 3", "L['d'", "Symbol('s0'", "1 2", "max()"})
    EXPECT_FALSE(ValueOf(bad)) << bad;
  EXPECT_FALSE(ValueOf(std::string(300, '(') + "1" + std::string(300, ')')));
}

// With only the brackets that binding calls for.
std::pair<std::string, int64_t> RandomFormula(std::mt19937& random, int depth, int least_binding) {
  if (depth == 0)
    return random() % 3 ? std::pair<std::string, int64_t>("s0", 7) : std::pair<std::string, int64_t>("3", 3);
  const int which = random() % 5, binding = which < 2 ? 1 : 2;
  const auto [left, a] = RandomFormula(random, random() % depth, binding);
  const auto [right, b] = RandomFormula(random, random() % depth, binding + 1);
  if (b == 0 && which > 2) return {"0", 0};
  const int64_t rest = which > 2 ? (a % b + b) % b : 0;
  const int64_t value = which == 0   ? a + b
                        : which == 1 ? a - b
                        : which == 2 ? a * b
                        : which == 3 ? (a - rest) / b
                                     : rest;
  const std::string text = left + std::array{" + ", " - ", "*", " // ", " % "}[which] + right;
  return {binding < least_binding ? "(" + text + ")" : text, value};
}

TEST(Formula, RandomOnesKeepTheirValueAndSpoiltOnesDoNoHarm) {
  std::mt19937 random(4);
  for (int i = 0; i < FuzzRounds(2000); ++i) {
    auto [text, value] = RandomFormula(random, 4, 0);
    EXPECT_EQ(ValueOf(text), value) << text;
    text[random() % text.size()] = "()[],'-*. \xff"[random() % 11];
    ValueOf(text);
  }
}

std::string Spoilt(std::string text, std::mt19937& random, std::string_view characters) {
  for (int left = 1 + random() % 3; left > 0 && !text.empty(); --left) {
    const size_t at = random() % text.size();
    random() % 8 ? void(text[at] = characters[random() % characters.size()]) : text.resize(at);
  }
  return text;
}

TEST(Conditions, NoSpoiltGuardRefusesTheExampleForWantOfEvaluatingIt) {
  const std::vector<SizedInput> inputs = {{"b['x']", {"b", "x"}, "b_x", {{"s0", 6}, {"", 3}}, true}};
  std::mt19937 random(5);
  int refused = 0;
  for (int i = 0; i < FuzzRounds(2000); ++i) {
    const std::string guard = Spoilt("(L['b'].x.size()[0] % L['b']['x'].stride()[0]) == 0", random, "()[]'\".L_\\ 9");
    const Conditions conditions(inputs, {}, {guard});
    try {
      conditions.Check({6, 3, 3, 1, 0});
    } catch (const std::runtime_error& error) {
      EXPECT_FALSE(Contains(error.what(), "cannot evaluate")) << guard;
    }
    try {
      conditions.Check({7, 3, 3, 1, 0});
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, FuzzRounds(1800));
}

TEST(Pickle, GivesTheExamplesTensorAndASpoiltOneNothingOfAnotherShape) {
  const Zip outer(kDecoder);
  const std::string path = testing::TempDir() + Format("inputs%d.zip", getpid());
  std::ofstream(path, std::ios::binary) << Member(outer, "data/sample_inputs/model.pt");
  const std::string pickle = Member(Zip(path), "data.pkl");
  std::filesystem::remove(path);
  const Signature signature = ProgramOf(Member(outer, "models/model.json")).signature;
  const LeafShapes shapes = {std::vector<int64_t>{2, 7}};
  const PickledTensor tensor = FindPickledTensors(pickle, signature, shapes).value().at(0);
  EXPECT_EQ(std::tuple(tensor.storage, tensor.offset, tensor.strides), std::tuple("0", 0, std::vector<int64_t>{7, 1}));
  std::mt19937 random(6);
  int found = 0;
  for (int i = 0; i < FuzzRounds(3000); ++i) {
    const auto tensors =
        FindPickledTensors(Spoilt(pickle, random, "(t)]}Rbaesuqh\x85\x86\x8a\1\2X"), signature, shapes);
    found += tensors.has_value();
    EXPECT_TRUE(!tensors || (tensors->size() == 1 && tensors->at(0).sizes == shapes[0]));
  }
  EXPECT_GT(found, 20);
}

TEST(CompiledSource, GivesSizesAndLayoutAndASpoiltOneDoesNoHarm) {
  const std::string text = R"cpp(
    ConstantHandle arg0_1 = ConstantHandle(input_handles[0]);
    int32_t arg0_1_expected_dtype = aoti_torch_dtype_float32();
        ss << "input_handles[0]: unmatched dtype, "
        ss << "input_handles[0]: dim value is too large at 0, "
           << "expected to be <= 512, "
        ss << "input_handles[0]: unmatched dim value at 1, "
           << "expected: 8, "
    void AOTInductorModel::run_impl(
    assert_size_stride(arg0_1, {2L*s3, 8L}, {1L, 2L*s3}, "input");
  )cpp";
  const CompiledSource source = ReadCompiledSource(text);
  EXPECT_EQ(source.inputs.at(0).sizes, (std::vector<Size>{{"2*s3", {}}, {"", 8}}));
  EXPECT_EQ(source.inputs[0].axis_order, (std::vector<int64_t>{1, 0}));
  EXPECT_EQ(source.ranges.at("2*s3").most, 512);
  std::mt19937 random(7);
  for (int i = 0; i < FuzzRounds(2000); ++i) {
    for (const CompiledInput& input : ReadCompiledSource(Spoilt(text, random, "(){},9\n\" ")).inputs) {
      EXPECT_TRUE(input.axis_order.empty() || input.axis_order.size() == input.sizes.size());
      EXPECT_TRUE(input.fixed_strides.empty() || input.fixed_strides.rbegin()->first < input.sizes.size());
    }
  }
}

}  // namespace
}  // namespace torchrun::exported
