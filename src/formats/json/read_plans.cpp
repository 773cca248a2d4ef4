#include "formats/json/read_plans.h"

#include <algorithm>
#include <format>

#include "diagnostics/fail.h"
#include "formats/json/binder.h"
#include "formats/json/cutters.h"
#include "formats/json/shapes.h"

namespace graft::core::json {
namespace {

class JsonParser : public BatchParser {
 public:
  JsonParser(const std::vector<Binding>& bindings, bool everyStranger)
      : root_(bindings.front()), binder_(bindings, everyStranger) {}

 protected:
  Place placeAt(const char* at, const Document& document) {
    const auto [line, column] = binder_.locate(at);
    return {.file = document.name, .line = static_cast<std::uint32_t>(line + document.lineShift), .column = column};
  }
  [[noreturn]] static void failTooLarge(const Batch& batch, const Document& document) {
    failDataAt({.file = document.name, .line = batch.line},
               std::format("a record or value that starts near here is longer than {} GB", limits::kValueBytes >> 30));
  }

  const Binding& root_;
  Binder binder_;
};

// Parses a batch as the document that its opening and closing make of it.
class DocumentParser : public JsonParser {
 public:
  using JsonParser::JsonParser;

  void parse(const Batch& batch, Document& document, Arena& arena, ParsedBatch& parsed) override {
    std::string_view whole = batch.text.view();
    if (!batch.opening.empty() || !batch.closing.empty()) {
      copy_.clear();
      for (const std::string_view part : {std::string_view(batch.opening), whole, std::string_view(batch.closing)}) {
        copy_.append(part);
      }
      whole = copy_.view();
    }
    const std::string_view text = whole.substr(batch.opening.size(), batch.text.size());
    const char* end = text.data() + text.size();
    Tokens& tokens = binder_.tokens;
    binder_.start(batch, text, arena, parsed);
    tokens.start(whole, end, arena);
    tokens.resumeUntil(text.data());
    try {
      Siblings top{&document.node};
      binder_.read(*binder_.add(top, root_, {}, tokens.at()), root_);
      tokens.expectEnd("if the file has a value on each line, say --from jsonl");
    } catch (const Malformed& fault) {
      constexpr std::ptrdiff_t kCutToken = 8;
      if (batch.context && (fault.unfinished || end - fault.at < kCutToken)) failTooLarge(batch, document);
      // Nodes have been placed further on.
      binder_.start(batch, text, arena, parsed);
      failDataAt(placeAt(std::clamp(fault.at, text.data(), end), document), fault.message, fault.hint);
    }
    if (batch.context) failTooLarge(batch, document);
  }

 private:
  Buffer copy_;
};

// The bindings from the root down to the lines' element, as far as they are read. An `any` root has no more.
struct LinePath {
  std::vector<const Binding*> wrappers;
  const Binding* line = nullptr;
};

class LinesParser : public JsonParser {
 public:
  LinesParser(const std::vector<Binding>& bindings, bool everyStranger, const LinePath& path)
      : JsonParser(bindings, everyStranger), path_(path) {}

  void parse(const Batch& batch, Document& document, Arena& arena, ParsedBatch& parsed) override {
    if (batch.context) failTooLarge(batch, document);
    const std::string_view text = batch.text.view();
    const char* end = text.data() + text.size();
    binder_.start(batch, text, arena, parsed);
    Siblings lines = addWrappers(batch, document);
    if (Node* note = batch.first ? nullptr : addArrayNote(lines)) note->resumed = true;

    // A fault in a string or in the encoding stops the index, so then each line gets its own.
    const bool indexed = binder_.tokens.start(text, end, arena);
    for (const char* begin = text.data(); begin < end;) {
      const char* lineEnd = findByte(begin, end, '\n');
      std::string_view line(begin, lineEnd - begin);
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (indexed) binder_.tokens.endAt(begin + line.size());
      const bool sound = indexed || binder_.tokens.start(line, end, arena);
      if (!sound || !binder_.tokens.atEnd()) readLine(line, lines, batch, document, arena, parsed);
      begin = lineEnd + 1;
    }
    if (batch.first && lines.latest == nullptr) addArrayNote(lines);
    if (Node* note = batch.last ? nullptr : addArrayNote(lines)) note->unfinished = true;
  }

 private:
  Siblings addWrappers(const Batch& batch, Document& document) {
    Siblings siblings{&document.node};
    for (const Binding* wrapper : path_.wrappers) {
      Node* node = binder_.add(siblings, *wrapper, wrapper->element->name, batch.text.data());
      if (wrapper->shape == Shape::List || wrapper->shape == Shape::Any) node->kind = NodeKind::Array;
      if (!batch.first) node->line = node->column = 0;
      node->resumed = !batch.first;
      node->unfinished = !batch.last;
      Binder::beginChildren(*node, *wrapper);
      siblings = {node};
    }
    return siblings;
  }

  std::string_view keyOfLines(const Siblings& lines) const {
    return lines.parent->kind == NodeKind::Array ? std::string_view() : path_.line->element->name;
  }

  Node* addArrayNote(Siblings& lines) {
    if (path_.line == nullptr || lines.parent->kind == NodeKind::Array) return nullptr;
    return binder_.addArrayNote(lines, *path_.line, keyOfLines(lines));
  }

  void readLine(std::string_view line, Siblings& lines, const Batch& batch, const Document& document, Arena& arena,
                ParsedBatch& parsed) {
    Tokens& tokens = binder_.tokens;
    const std::size_t strangers = parsed.strangers.size();
    Node* node = nullptr;
    if (path_.line != nullptr) node = binder_.add(lines, *path_.line, keyOfLines(lines), tokens.at());
    if (root_.shape == Shape::Any) node = binder_.addAny(lines, {}, tokens.at());
    try {
      if (node == nullptr) {
        tokens.skipValue();
      } else {
        node->inArray = true;
        path_.line != nullptr ? binder_.read(*node, *path_.line) : binder_.readAny(*node);
      }
      tokens.expectEnd("JSON Lines has one value on each line, and a line ends with LF or CR LF");
    } catch (const Malformed& fault) {
      const Place place = placeAt(fault.at, document);
      const std::string hint =
          fault.unfinished && line.size() < 3 ? "if values go on over lines, say --from json" : fault.hint;
      if (node == nullptr) failDataAt(place, fault.message, hint);
      tokens.skipToEnd();
      binder_.forgetStrangers(strangers);
      breakLine(*node, arena.copy(hint.empty() ? fault.message : fault.message + "; " + hint));
      node->column = place.column;
      node->offset = line.data() - batch.text.data();
      node->length = line.size();
    }
  }

  static void breakLine(Node& node, std::string_view why) {
    node.setText(why, NodeKind::Broken);
    node.ordered = false;
    if (node.detail != nullptr) node.detail->first = nullptr;
    std::fill_n(node.slots(), node.element->content->children.size(), nullptr);
  }

  const LinePath& path_;
};

class JsonReadPlan : public ReadPlan {
 public:
  JsonReadPlan(const Projections& projections, std::string encoding)
      : bindings_(makeBindings(projections)),
        everyStranger_(projections.everyStranger),
        encoding_(std::move(encoding)) {}

 protected:
  BatchFiller fillerFor(Input& input, std::size_t batchBytes) const {
    return {decodeWithOffset(input.open(), encoding_), std::clamp<std::size_t>(batchBytes, 1, limits::kValueBytes)};
  }

  std::vector<Binding> bindings_;
  bool everyStranger_;

 private:
  std::string encoding_;
};

class DocumentReadPlan : public JsonReadPlan {
 public:
  using JsonReadPlan::JsonReadPlan;

  std::unique_ptr<Cutter> open(Input& input, Document& /*document*/, std::size_t batchBytes) const override {
    return documentCutter(fillerFor(input, batchBytes), bindings_.front());
  }
  std::unique_ptr<BatchParser> parser() const override {
    return std::make_unique<DocumentParser>(bindings_, everyStranger_);
  }
};

class LinesReadPlan : public JsonReadPlan {
 public:
  LinesReadPlan(const Projections& projections, std::string encoding) : JsonReadPlan(projections, std::move(encoding)) {
    const Binding* binding = &bindings_.front();
    const std::vector<const Element*> elements = pathToLines(*binding->element);
    if (elements.empty() && binding->shape != Shape::Any) {
      failUsage(std::format("JSON Lines has a line for each item of one repeating element, and `{}` does not have one",
                            binding->element->name),
                "describe the lines as `rows list { row 0..* { ... } }`");
    }
    if (elements.empty()) path_.wrappers.push_back(binding);
    for (std::size_t i = 1; i < elements.size() && binding != nullptr; ++i) {
      path_.wrappers.push_back(binding);
      path_.line = binding = binding->shape == Shape::List ? binding->item : binding->named(elements[i]->name)->binding;
    }
  }

  std::unique_ptr<Cutter> open(Input& input, Document& /*document*/, std::size_t batchBytes) const override {
    const auto divisible = [](const Binding* wrapper) { return wrapper->projection->divisible; };
    return linesCutter(fillerFor(input, batchBytes), std::ranges::all_of(path_.wrappers, divisible));
  }
  std::unique_ptr<BatchParser> parser() const override {
    return std::make_unique<LinesParser>(bindings_, everyStranger_, path_);
  }

 private:
  LinePath path_;
};

}  // namespace

std::unique_ptr<ReadPlan> documentReadPlan(const Projections& projections, std::string encoding) {
  return std::make_unique<DocumentReadPlan>(projections, std::move(encoding));
}

std::unique_ptr<ReadPlan> linesReadPlan(const Projections& projections, std::string encoding) {
  return std::make_unique<LinesReadPlan>(projections, std::move(encoding));
}

}  // namespace graft::core::json
