#include "formats/json/layout.h"

#include <bit>
#include <cmath>

#include "diagnostics/fail.h"
#include "formats/json/strings.h"

namespace graft::core::json {
namespace {

// No JSON text holds a raw control character.
constexpr char kStillEmpty = '\x01';

class JoiningSink : public Sink {
 public:
  JoiningSink(Sink& file, std::unique_ptr<Sink> stage) : stage_(std::move(stage)), next_(stage_ ? *stage_ : file) {}

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      if (!stillEmpty_) {
        const std::string_view plain = bytes.substr(0, bytes.find(kStillEmpty));
        next_.write(plain);
        stillEmpty_ = plain.size() < bytes.size();
        bytes.remove_prefix(plain.size() + (stillEmpty_ ? 1 : 0));
        continue;
      }
      stillEmpty_ = isSpace(bytes.front());
      if (stillEmpty_ || bytes.front() == ',') bytes.remove_prefix(1);
    }
  }
  void finish() override {
    if (stage_) stage_->finish();
  }

 private:
  std::unique_ptr<Sink> stage_;
  Sink& next_;
  bool stillEmpty_ = false;
};

}  // namespace

void Layout::beginItem(const Name& name, bool attribute) {
  beginItem({});
  if (top().kind != Level::Object) return;
  std::string_view key = name.local;
  if (attribute || !name.prefix.empty()) {
    scratch_.clear();
    if (attribute) scratch_.append('@');
    scratch_.append(name.prefix);
    if (!name.prefix.empty() && !name.local.empty()) scratch_.append(':');
    scratch_.append(name.local);
    key = scratch_.view();
  }
  appendString(out_, key);
  out_.append(style_.indented ? std::string_view(": ") : std::string_view(":"));
}

void Layout::string(std::string_view text) {
  appendString(out_, text);
  endItem();
}

void Layout::value(const Value& value, const Spelling& spelling) {
  if (value.isText()) return string(value.text());
  if (value.missing()) return word("null");
  static const Spelling plain;
  if (value.isMoment()) {
    scratch_.clear();
    appendValue(scratch_, value, style_.plain ? plain : spelling);
    return string(scratch_.view());
  }
  if (value.kind() == Value::Kind::Double && !std::isfinite(value.real())) {
    failValue("JSON has no such number", toText(value), "make the element a string");
  }
  appendValue(out_, value, plain);
  endItem();
}

void Layout::close() {
  const Level level = top();
  levels_.pop_back();
  if (level.kind == Level::Lines) return;
  if (!level.filled) return word(level.nil ? "null" : level.kind == Level::Object ? "{}" : "[]");
  char* next = out_.room(2 + level.indent);
  if (style_.indented) next = newLine(next, level.indent - kIndent);
  *next++ = level.kind == Level::Object ? '}' : ']';
  out_.commit(next);
  endItem();
}

void Layout::replaceLevel(const Value& value, const Spelling& spelling) {
  levels_.pop_back();
  this->value(value, spelling);
  open(Level::Lines);
}

void Layout::suspend() {
  if (top().kind != Level::Lines && !top().filled) {
    out_.append(top().opener());
    out_.append(kStillEmpty);
  }
  levels_.pop_back();
}

// Only the top level can have changed since a mark. It may be the array of a repeating element that has ended since.
Writer::Mark Layout::mark() const {
  const Level& level = levels_.back();
  const std::uint32_t state = std::uint32_t{level.indent} << 16 | level.kind << 2 | level.filled << 1 | level.nil;
  return {out_.size(), static_cast<std::uint32_t>(levels_.size()), state, std::bit_cast<std::uintptr_t>(level.keys)};
}

void Layout::rollback(const Writer::Mark& mark) {
  out_.truncate(mark.size);
  levels_.resize(mark.depth);
  top() = {std::bit_cast<const Keys*>(static_cast<std::uintptr_t>(mark.extra)),
           static_cast<std::uint16_t>(mark.state >> 16), static_cast<Level::Kind>(mark.state >> 2 & 3),
           (mark.state & 2) != 0, (mark.state & 1) != 0};
}

std::unique_ptr<Sink> joinPieces(Sink& file, std::unique_ptr<Sink> stage) {
  return std::make_unique<JoiningSink>(file, std::move(stage));
}

}  // namespace graft::core::json
