// Brackets, commas, indentation and plain values: what the writer's events and its copies both come down to.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "formats/json/keys.h"
#include "formats/writing.h"

namespace graft::core::json {

struct Style {
  bool indented = false;
  bool lines = false;
  bool plain = false;        // nothing keeps the spelling of the structure or of the input
  std::size_t wrappers = 0;  // in JSON Lines: how many elements stand around the lines, and are not written
};

// One object or array that is being written. Its opening bracket waits for the first item.
struct Level {
  enum Kind : std::uint8_t {
    Lines,  // no brackets and no keys, and a line end after each item: the top, and a wrapper
    Object,
    List,
    Occurrences,  // the array of a repeating element
  };

  char opener() const { return kind == Object ? '{' : '['; }

  const Keys* keys = nullptr;
  std::uint16_t indent = 0;  // of its items
  Kind kind = Lines;
  bool filled = false;
  bool nil = false;
};

class Layout {
 public:
  Layout(Buffer& out, const Style& style) : out_(out), style_(style) {
    levels_.reserve(kUsualDepth);
    levels_.emplace_back();
  }

  Level& top() { return levels_.back(); }
  bool atWrapper() const { return levels_.size() <= style_.wrappers; }
  bool atRootOfLines() const { return style_.lines && levels_.size() == 1; }

  // What stands before a value: the comma, the indentation and, in an object, the key with its quotes and colon.
  void beginItem(std::string_view key) {
    Level& level = top();
    if (level.kind == Level::Lines) return;
    char* next = out_.room(2 + level.indent + key.size());
    *next++ = level.filled ? ',' : level.opener();
    level.filled = true;
    if (style_.indented) next = newLine(next, level.indent);
    out_.commit(level.kind == Level::Object ? Buffer::copyBytes(next, key) : next);
  }
  // The same for a key that comes from the data.
  void beginItem(const Name& name, bool attribute);
  void endItem() {
    if (top().kind == Level::Lines) out_.append('\n');
  }

  // After beginItem, an item is a value or a level. These end it.
  void value(const Value& value, const Spelling& spelling);
  void string(std::string_view text);
  void word(std::string_view text) {
    out_.append(text);
    endItem();
  }
  void open(Level::Kind kind, const Keys* keys = nullptr) {
    levels_.push_back({keys, static_cast<std::uint16_t>(style_.indented ? top().indent + kIndent : 0), kind});
  }
  void close();
  // Writes a value in place of the level that was just opened, which is still to be closed.
  void replaceLevel(const Value& value, const Spelling& spelling);
  // Leaves the level for another writer's bytes to go on with.
  void suspend();

  Writer::Mark mark() const;
  void rollback(const Writer::Mark& mark);

 private:
  static constexpr std::size_t kUsualDepth = 8;
  static constexpr std::size_t kIndent = 2;

  static char* newLine(char* next, std::size_t indent) {
    constexpr std::size_t kShort = Buffer::kPadding / 2;
    *next++ = '\n';
    indent <= kShort ? std::memset(next, ' ', kShort) : std::memset(next, ' ', indent);
    return next + indent;
  }

  Buffer& out_;
  Style style_;
  std::vector<Level> levels_;
  Buffer scratch_;
};

// Whoever goes on with a suspended level starts with a comma, which is wrong if every item so far was rejected.
// `suspend` marks that rare place, and this stage, which all the bytes pass in order, mends it.
// It writes to `stage` if there is one, else to `file`.
std::unique_ptr<Sink> joinPieces(Sink& file, std::unique_ptr<Sink> stage);

}  // namespace graft::core::json
