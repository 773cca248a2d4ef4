// Where each token of a text starts, by simdjson's first stage. Its parsers are not used: they want whole documents,
// and give neither places nor the digits of long numbers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace graft::core::json {

// Thrown for text that is not JSON. The batch parser knows the lines, and makes an Error or a Broken node of it.
struct Malformed {
  const char* at = nullptr;
  std::string message;
  std::string hint;
  bool unfinished = false;  // more text could have mended it
};

class TokenIndex {
 public:
  TokenIndex();
  ~TokenIndex();

  // Indexes the text up to the first string that is unclosed or holds a control character, or the first byte that is
  // not UTF-8. Gives the part indexed; `fault` is set if that is not all.
  std::string_view build(std::string_view text);
  // The offset of each token, and then the size of the part indexed.
  const std::uint32_t* offsets() const { return offsets_; }

  std::optional<Malformed> fault;

 private:
  struct Engine;
  bool tryBuild(std::string_view text);

  std::unique_ptr<Engine> engine_;
  const std::uint32_t* offsets_ = nullptr;
};

}  // namespace graft::core::json
