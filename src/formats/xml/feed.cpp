#include "formats/xml/feed.h"

#include <algorithm>
#include <cstring>

#include "diagnostics/limits.h"

namespace graft::core::xml {
namespace {

constexpr std::size_t kReadAhead = 4096;

class FeedSource : public Source {
 public:
  explicit FeedSource(Feed feed) : feed_(std::move(feed)) {}

  std::size_t read(char* into, std::size_t size) override {
    if (used_ == feed_.text.size()) return feed_.ended ? 0 : feed_.source->read(into, size);
    const std::size_t count = feed_.text.view().copy(into, size, used_);
    used_ += count;
    return count;
  }

 private:
  Feed feed_;
  std::size_t used_ = 0;
};

}  // namespace

void Feed::fillTo(std::size_t size) {
  while (!ended && text.size() < size) {
    // Growing by steps keeps a small document from paying for the room of a whole batch.
    const std::size_t wanted = std::min(size - text.size(), 3 * bytesRead) + kReadAhead;
    char* const to = text.room(wanted);
    const std::size_t count = source->read(to, wanted);
    text.commit(to + count);
    bytesRead += count;
    ended = count == 0;
  }
  std::memset(text.room(1), 0, Buffer::kPadding + 1);
}

Markup Feed::markupAt(std::size_t offset) {
  while (true) {
    const Markup markup = scanMarkup(begin() + offset, end());
    const std::size_t scanned = text.size() - offset;
    if (markup.kind != Markup::Kind::Unfinished || ended || scanned > limits::kValueBytes) return markup;
    fillTo(offset + std::min(2 * scanned, limits::kValueBytes) + 1);
  }
}

void Feed::drop(std::size_t count) {
  std::memmove(text.data(), text.data() + count, text.size() - count);
  text.truncate(text.size() - count);
}

std::unique_ptr<Source> asSource(Feed feed) { return std::make_unique<FeedSource>(std::move(feed)); }

}  // namespace graft::core::xml
