#include <catch2/catch.hpp>
#include <random>

#include "importers/importers.h"
#include "importers/loading.h"
#include "structures/validation.h"

namespace graft::core {
namespace {

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string xml(const std::string& name, int depth) {
    std::string text = "<" + name + (below(3) == 0 ? " id='" + word() + "'" : "") + ">";
    for (unsigned i = depth == 0 ? 0 : below(4); i > 0; --i)
      text += xml(key(), depth - 1) + (below(20) == 0 ? "x" : " ");
    return text + (below(3) == 0 || depth == 0 ? word() : "") + "</" + name + ">";
  }

  // A key mostly keeps to one kind of value, as in real data.
  std::string json(unsigned kind, int depth) {
    if (below(15) == 0) return "null";
    if (below(60) == 0) kind = below(4);
    if (depth == 0 || kind == 3) return kind % 2 == 0 ? '"' + word() + '"' : std::to_string(below(100));
    std::string members;
    for (unsigned i = 0; i < 4; ++i) {
      if (below(3) == 0) continue;
      members += members.empty() ? "" : ",";
      members += kind == 1 ? json(0, depth - 1) : "\"k" + std::to_string(i) + "\":" + json(i, depth - 1);
    }
    return kind == 1 ? "[" + members + "]" : "{" + members + "}";
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }
  std::string key() { return {static_cast<char>('a' + below(3))}; }
  std::string word() { return std::vector<std::string>{"1", "25", "3.50", "1000", ""}[below(5)]; }

  std::mt19937 random_;
};

Sample sampleOf(const std::string& text, const std::string& format) {
  Mistakes mistakes;
  return {memoryInput("sample", text), makeFormat({.name = {format}}, mistakes)};
}

// What is wrong with the sample, read in one piece by that structure.
std::string violations(const std::string& structureText, const Sample& sample) {
  const auto structure = loadStructureText(structureText);
  const Projections projections = projectAll(*structure->root, false);
  const auto plan = sample.format->readPlan(projections);
  Document document("sample", 0);
  Batch batch;
  const auto cutter = plan->open(*sample.input, document, 1 << 20);
  REQUIRE(cutter->next(batch));
  REQUIRE(batch.last);
  Arena arena;
  ParsedBatch parsed;
  const auto parser = plan->parser();
  parser->parse(batch, document, arena, parsed);
  std::string found;
  for (const Stranger& stranger : parsed.strangers) found += "unknown: " + stranger.name + "\n";
  validateTree(*parsed.root, arena,
               [&found](const Node&, const Diagnostic& fault) { found += toString(fault) + "\n"; });
  return found;
}

}  // namespace

TEST_CASE("A sample fits its imported structure, which is the same for any batch size") {
  const std::string format = GENERATE("xml", "json");
  for (unsigned seed = 0; seed < 150; ++seed) {
    Generator generator(seed);
    const int depth = 1 + static_cast<int>(seed % 6);
    const std::string text = format == "xml" ? generator.xml("r", depth) : generator.json(seed % 2, depth);
    const Sample sample = sampleOf(text, format);
    const std::string whole = importSamples({sample}, {.types = true, .threads = 1}).text;
    CAPTURE(text, whole);
    REQUIRE(violations(whole, sample).empty());
    for (const std::size_t batchBytes : {1, 40}) {
      const std::string cut = importSamples({sample}, {.types = true, .threads = 2, .batchBytes = batchBytes}).text;
      CAPTURE(cut);
      // Which names are found to be recursive can depend on the cuts.
      REQUIRE((cut == whole || cut.contains("inherits")));
      REQUIRE(violations(cut, sample).empty());
    }
  }
}

TEST_CASE("Very wide samples are surveyed like narrow ones") {
  constexpr std::size_t kColumns = 2500;
  const auto table = [](const std::string& prefix, const std::string& lastCell) {
    std::string header;
    std::string row;
    for (std::size_t i = 1; i < kColumns; ++i) {
      header += prefix + std::to_string(i) + ',';
      row += "7,";
    }
    return header + "last\n" + row + "1\n" + row + lastCell + '\n';
  };
  const std::size_t batchBytes = GENERATE(1, 1 << 20);
  const std::string first = table("c", "2");
  const std::string second = table("C", "2.5");
  const auto structure = loadStructureText(importSamples({sampleOf(first, "csv"), sampleOf(second, "csv")},
                                                         {.types = true, .threads = 2, .batchBytes = batchBytes})
                                               .text);
  const std::vector<const Element*>& columns = structure->root->content->children.front()->content->children;
  REQUIRE(columns.size() == kColumns);
  CHECK(columns[2400]->name == "c2401");
  CHECK(columns[2400]->min == 1);
  CHECK(columns[2400]->content->type == Type::Int64);
  CHECK(columns.back()->content->type == Type::Decimal);
}

TEST_CASE("A schema's other files are read through the caller's reader alone") {
  std::vector<std::string> asked;
  const DefinitionReader reader = [&asked](const std::string& path) -> std::optional<std::string> {
    asked.push_back(path);
    const std::string start = "<schema xmlns='http://www.w3.org/2001/XMLSchema'>";
    if (path == "in/main.xsd") return start + "<include schemaLocation='../part.xsd'/></schema>";
    if (path == "part.xsd") return start + "<element name='count' type='int'/></schema>";
    return std::nullopt;
  };
  const auto structure = loadStructureText(importSchema(SchemaKind::Xsd, "in/main.xsd", "", reader).text);
  CHECK(structure->root->name == "count");
  CHECK(structure->root->content->type == Type::Int32);
  CHECK(asked == std::vector<std::string>{"in/main.xsd", "part.xsd"});
}

}  // namespace graft::core
