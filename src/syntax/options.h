// Reads the options of a format or a type, and reports the wrong ones.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/tree.h"

namespace graft::core {

// Parses all of `source` as `name(key = value, ...)`, as given to --from and --to.
Configured parseConfigured(const SourceText& source, Mistakes& mistakes);

// Each getter gives nothing if the key is not there, or if its value is of another kind, which is a mistake.
class OptionReader {
 public:
  OptionReader(const Configured& configured, Mistakes& mistakes) : configured_(configured), mistakes_(mistakes) {}

  std::optional<std::string> text(std::string_view key);
  std::optional<bool> boolean(std::string_view key);
  std::optional<std::int64_t> integer(std::string_view key, std::int64_t least, std::int64_t most);
  const Option* any(std::string_view key);
  // Reports a mistake at the option `key`, which is there.
  void refuse(std::string_view key, std::string message, std::string hint = {});
  // Reports each option that no getter asked for, with a near name, and each that is given twice.
  void finish();

 private:
  const Configured& configured_;
  Mistakes& mistakes_;
  std::vector<std::string> asked_;
};

}  // namespace graft::core
