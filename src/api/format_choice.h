// Which format an input or output has, and with which options.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "formats/format.h"

namespace graft::core {

bool endsIgnoringCase(std::string_view path, std::string_view ending);
// In any case, and looking past ".gz".
bool hasExtension(std::string_view path, std::string_view extension);
// The format that the path's extension names, or "".
std::string_view formatOfExtension(std::string_view path);

// The formats in which one structure is read or written. Each is made once, and lives as long as this. Thread-safe.
class FormatChoice {
 public:
  FormatChoice() = default;
  // `usual` is the structure's `format` line. Its source must outlive this.
  explicit FormatChoice(std::optional<Configured> usual) : usual_(std::move(usual)) {}

  // By `given`, such as `csv(header = false)`; else by the extension; else the usual one. Null if none of them says.
  std::shared_ptr<const Format> choose(std::string_view given, std::string_view path) const;
  // The same, and then by the input's first bytes. Never null.
  std::shared_ptr<const Format> chooseFor(std::string_view given, Input& input) const;

 private:
  std::shared_ptr<const Format> make(std::string_view text) const;

  std::optional<Configured> usual_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const Format>, std::less<>> made_;
};

}  // namespace graft::core
