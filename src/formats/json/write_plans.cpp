#include "formats/json/write_plans.h"

#include <format>

#include "diagnostics/fail.h"
#include "formats/json/copier.h"
#include "formats/json/shapes.h"
#include "io/decoding.h"

namespace graft::core::json {
namespace {

class JsonWriter : public Writer {
 public:
  JsonWriter(const OutputKeys& keys, const Style& style) : keys_(keys), style_(style), layout_(out, style) {}

  void leaf(const Element& element, const Value& value, const Name* name) override {
    if (layout_.atWrapper()) return;
    beginItem(element, name);
    layout_.value(value, element.content->spelling);
  }

  void open(const Element& element, const Name* name) override {
    const Keys* children = beginItem(element, name).children;
    layout_.open(layout_.atWrapper() ? Level::Lines : element.content->list ? Level::List : Level::Object, children);
  }

  void text(const Element& element, const Value& value) override {
    Level& level = layout_.top();
    if (level.kind == Level::Lines) return;
    if (element.content->children.empty()) return layout_.replaceLevel(value, element.content->spelling);
    level.nil = value.missing() && !level.filled;
    if (level.nil) return;
    layout_.beginItem(keys_.ownText);
    layout_.value(value, element.content->spelling);
  }

  void close(const Element& /*element*/) override { layout_.close(); }

  // A wildcard's occurrences each have a key of their own, and a list or a wrapper is their array already.
  void beginRepeat(const Element& element) override {
    const Level level = layout_.top();
    if (level.kind != Level::Object || level.nil || element.wildcard) return;
    beginItem(element, nullptr);
    layout_.open(Level::Occurrences, level.keys);
  }
  void endRepeat(const Element& /*element*/) override {
    if (layout_.top().kind == Level::Occurrences) layout_.close();
  }

  void copy(const Element& element, const Node& node) override {
    const Name own{.local = nameOf(node)};
    const bool named = node.element->wildcard && node.detail != nullptr;
    if (!node.resumed) beginItem(element, named ? &node.detail->name : &own);
    copier_.copy(node);
  }

  Mark mark() const override { return layout_.mark(); }
  void rollback(const Mark& mark) override { layout_.rollback(mark); }

  std::unique_ptr<Writer> fragment(const std::vector<const Element*>& path) const override {
    auto writer = std::make_unique<JsonWriter>(keys_, style_);
    for (std::size_t i = 0; i < path.size(); ++i) {
      if (path[i]->repeats()) writer->beginRepeat(*path[i]);
      if (i + 1 < path.size()) writer->open(*path[i], nullptr);
    }
    writer->layout_.top().filled = true;
    writer->out.clear();
    return writer;
  }

  void splice(std::string_view bytes) override {
    Level& level = layout_.top();
    if (level.kind != Level::Lines && !level.filled) {
      out.append(level.opener());
      bytes.remove_prefix(1);
    }
    level.filled = true;
    out.append(bytes);
  }

 private:
  const Key& beginItem(const Element& element, const Name* name) {
    const Keys* siblings = layout_.top().keys;
    const Key& key = siblings != nullptr ? (*siblings)[element.index] : keys_.root;
    if (element.wildcard && name != nullptr) {
      layout_.beginItem(*name, element.attribute);
    } else {
      layout_.beginItem(key.text);
    }
    return key;
  }

  const OutputKeys& keys_;
  Style style_;
  Layout layout_;
  Copier copier_{layout_};
};

class JsonWritePlan : public WritePlan {
 public:
  JsonWritePlan(const Element& root, const Style& style, std::string encoding)
      : keys_(root, style.indented), style_(style), encoding_(std::move(encoding)) {}

  std::unique_ptr<Writer> writer() const override { return std::make_unique<JsonWriter>(keys_, style_); }
  ChildOrder childOrder() const override {
    return keys_.textWithAttributes ? ChildOrder::AttributesFirst : ChildOrder::Structure;
  }
  bool mirrors(std::string_view format) const override {
    return !style_.plain && (format == "json" || format == "jsonl");
  }
  // Children of one name share an array, wherever they stand.
  bool copiesWhole(std::string_view format) const override { return format == "xml"; }

  std::unique_ptr<Sink> encode(Sink& file) const override {
    return joinPieces(file, isUtf8(encoding_) ? nullptr : encodeText(file, encoding_, Unencodable::Refuse));
  }
  bool canAppend() const override { return style_.lines && isUtf8(encoding_); }

  std::unique_ptr<Sink> encodeAfter(Input& existing, Sink& file) const override {
    if (!decodeWithOffset(existing.open(), {}).offset) {
      failDataAt({.file = existing.name()}, "cannot append to JSON Lines that are not in UTF-8");
    }
    const std::shared_ptr<const Seekable> bytes = existing.seekable();
    char last = '\0';
    bytes->readAt(bytes->size() - 1, &last, 1);
    if (last != '\n') file.write("\n");
    return encode(file);
  }

 private:
  OutputKeys keys_;
  Style style_;
  std::string encoding_;
};

// Lines have no place for anything beside them.
void checkAlone(const Element& wrapper, const Element& inner) {
  for (const Element* other : wrapper.content->children) {
    if (other == &inner) continue;
    failUsage(
        std::format("JSON Lines has a line for each `{}`, and no place for `{}` beside them", inner.name, other->name),
        std::format("write JSON, or the lines alone: with `-o {0}=FILE` from a map, or `--loop {0}` from convert",
                    inner.name));
  }
}

}  // namespace

std::unique_ptr<WritePlan> documentWritePlan(const Element& root, bool indented, bool plain, std::string encoding) {
  return std::make_unique<JsonWritePlan>(root, Style{.indented = indented, .plain = plain}, std::move(encoding));
}

std::unique_ptr<WritePlan> linesWritePlan(const Element& root, bool plain, std::string encoding) {
  const std::vector<const Element*> path = pathToLines(root);
  for (std::size_t i = 1; i < path.size(); ++i) checkAlone(*path[i - 1], *path[i]);
  const Style style{.lines = true, .plain = plain, .wrappers = path.empty() ? 0 : path.size() - 1};
  return std::make_unique<JsonWritePlan>(root, style, std::move(encoding));
}

}  // namespace graft::core::json
