#include "functions/text_work.h"

#include <cstring>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"

namespace graft::core {

std::size_t findText(std::string_view text, std::string_view part, std::size_t from) {
  constexpr std::size_t kShortPart = 32;
  if (part.size() <= kShortPart || text.size() - from < part.size()) return text.find(part, from);
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

Buffer& scratchBuffer() {
  constexpr std::size_t kWorthKeeping = std::size_t{1} << 20;
  thread_local Buffer scratch;
  if (scratch.size() > kWorthKeeping) scratch = Buffer();
  scratch.clear();
  return scratch;
}

void checkTextSize(std::size_t bytes) {
  if (bytes > limits::kValueBytes) failData("the text would be longer than the limit of 1 GB for one value");
}

}  // namespace graft::core
