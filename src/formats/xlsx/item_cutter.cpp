#include "formats/xlsx/item_cutter.h"

#include <algorithm>
#include <cstring>

#include "diagnostics/limits.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kReadBytes = 64 << 10;
constexpr std::size_t kLongestPrefix = 64;

std::size_t search(std::string_view text, std::string_view word, std::size_t from) {
  if (from >= text.size()) return kNowhere;
  const void* found = memmem(text.data() + from, text.size() - from, word.data(), word.size());
  return found == nullptr ? kNowhere : static_cast<const char*>(found) - text.data();
}

// Where the tag begins, if the name at `at` is that of one.
std::size_t tagOfName(std::string_view text, std::size_t at, std::size_t size, bool endTag) {
  if (at + size >= text.size()) return kNowhere;
  const char after = text[at + size];
  if (after != '>' && after != '/' && !ascii::isSpace(after)) return kNowhere;
  if (at > 0 && text[at - 1] == ':') {
    const std::size_t least = at - std::min(at, kLongestPrefix);
    while (at > least && std::string_view("</>\"' ").find(text[at - 1]) == kNowhere) --at;
  }
  const std::string_view opening = endTag ? "</" : "<";
  return text.substr(0, at).ends_with(opening) ? at - opening.size() : kNowhere;
}

// Moves `plain` over comments and CDATA as far as `at`, or past it if it stands in one.
void passSections(std::string_view text, std::size_t& plain, std::size_t at) {
  while (plain < at) {
    const std::size_t mark = text.substr(0, at).find('!', plain);
    if (mark == kNowhere) {
      plain = at;
    } else if (mark == 0 || text[mark - 1] != '<') {
      plain = mark + 1;
    } else {
      plain = search(text, text[mark + 1] == '-' ? "-->" : text[mark + 1] == '[' ? "]]>" : ">", mark);
    }
  }
}

}  // namespace

std::size_t findTag(std::string_view text, std::string_view name, bool endTag, std::size_t from) {
  std::size_t plain = 0;
  for (std::size_t at = search(text, name, from); at != kNowhere; at = search(text, name, std::max(at + 1, plain))) {
    const std::size_t tag = tagOfName(text, at, name.size(), endTag);
    if (tag == kNowhere || tag < from) continue;
    passSections(text, plain, tag);
    if (plain <= tag) return tag;
  }
  return kNowhere;
}

std::string_view attributeInTag(std::string_view text, std::string_view name) {
  const std::string_view tag = text.substr(0, text.find('>'));
  for (std::size_t at = tag.find(name, 1); at != kNowhere; at = tag.find(name, at + 1)) {
    const std::size_t quote = tag.find_first_not_of("= \t\r\n", at + name.size());
    if (!ascii::isSpace(tag[at - 1]) || quote == kNowhere || (tag[quote] != '"' && tag[quote] != '\'')) continue;
    return tag.substr(quote + 1, tag.find(tag[quote], quote + 1) - quote - 1);
  }
  return {};
}

ItemCutter::ItemCutter(const ZipArchive& archive, std::string part)
    : archive_(archive), part_(std::move(part)), source_(archive.open(part_)) {}

std::string_view ItemCutter::window(std::size_t size) {
  if (text_.size() - at_ < size && !sourceEnded_ && at_ > 0) {
    std::memmove(text_.data(), text_.data() + at_, text_.size() - at_);
    text_.truncate(text_.size() - at_);
    at_ = 0;
  }
  while (text_.size() - at_ < size && !sourceEnded_) {
    if (text_.size() > limits::kValueBytes) failDamaged("one item in it is longer than 1 GB");
    char* const into = text_.room(kReadBytes);
    const std::size_t count = source_->read(into, kReadBytes);
    text_.commit(into + count);
    sourceEnded_ = count == 0;
  }
  return text_.view().substr(at_, size);
}

bool ItemCutter::enter(std::string_view list, std::string_view item) {
  list_ = list;
  item_ = item;
  emptyList_ = true;
  for (std::size_t size = 4096;; size *= 4) {
    const std::string_view text = window(size);
    const std::size_t end = text.find('>', findTag(text, list, false));
    if (end != kNowhere) {
      emptyList_ = text[end - 1] == '/';
      consume(end + 1);
      return true;
    }
    if (text.size() < size) return false;
  }
}

ItemCutter::Run ItemCutter::peek(std::size_t target) {
  if (emptyList_) return {};
  for (std::size_t size = target + 1024;; size *= 2) {
    const std::string_view text = window(size);
    const std::string_view items = text.substr(0, findTag(text, item_, false, target));
    const std::size_t end = findTag(items, list_, true);
    if (end != kNowhere) return {items.substr(0, end), true};
    if (items.size() < text.size()) return {items, false};
    if (text.size() < size) failDamaged("it ends too soon");
  }
}

void ItemCutter::finish() {
  while (const std::size_t size = window(kReadBytes).size()) consume(size);
}

}  // namespace graft::core
