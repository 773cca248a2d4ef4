#include "io/streams.h"

namespace graft::core {
namespace {

class PrefixedSource : public Source {
 public:
  PrefixedSource(std::string start, std::unique_ptr<Source> rest) : start_(std::move(start)), rest_(std::move(rest)) {}

  std::size_t read(char* into, std::size_t size) override {
    if (given_ == start_.size()) return rest_->read(into, size);
    const std::size_t count = start_.copy(into, size, given_);
    given_ += count;
    return count;
  }

 private:
  std::string start_;
  std::size_t given_ = 0;
  std::unique_ptr<Source> rest_;
};

}  // namespace

std::size_t readFully(Source& source, char* into, std::size_t size) {
  std::size_t done = 0;
  while (done < size) {
    const std::size_t count = source.read(into + done, size - done);
    if (count == 0) break;
    done += count;
  }
  return done;
}

std::string readAll(Source& source) {
  constexpr std::size_t kFirstRead = 4096;
  std::string text;
  std::size_t size = 0;
  while (size == text.size()) {
    text.resize(2 * size + kFirstRead);
    size += readFully(source, text.data() + size, text.size() - size);
  }
  text.resize(size);
  return text;
}

std::unique_ptr<Source> prefixedSource(std::string start, std::unique_ptr<Source> rest) {
  return std::make_unique<PrefixedSource>(std::move(start), std::move(rest));
}

}  // namespace graft::core
