// Rewrites entity references and start tags as a DTD says. What it writes has as many line ends as what it replaces.
// A fault in an entity, or too much expansion, throws a Flaw whose place is left to the caller.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/xml/dtd.h"
#include "formats/xml/escaping.h"
#include "values/buffer.h"

namespace graft::core::xml {

class Rewriter {
 public:
  explicit Rewriter(const Dtd& dtd);

  // Raises the limit on expansion, for bytes that have been read.
  void credit(std::size_t bytes);

  // A quick test, by the first byte of its name, of whether the DTD may have rules for an element.
  bool mayHaveRules(char first) const { return ruledBytes_[static_cast<unsigned char>(first)]; }
  // Whether it has, for the start tag that `text` begins with.
  bool hasRules(std::string_view text) const;

  // Appends what the reference at `at` stands for, or the reference if it is not to an internal entity. Gives its end.
  const char* appendReference(Buffer& out, const char* at, const char* end, Within within);
  void appendStartTag(Buffer& out, std::string_view tag);

 private:
  using Rules = std::vector<Dtd::AttributeRule>;
  struct Entity {
    std::string_view text;
    std::array<std::optional<std::string>, 2> expanded;  // by Within
    bool open = false;
  };

  const std::string& expand(std::string_view name, Entity& entity, Within within);
  void appendEntityText(Buffer& out, std::string_view text, Within within);
  const char* appendEntityMarkup(Buffer& out, std::string_view rest, int& depth);
  void appendAttributeValue(Buffer& out, std::string_view value);
  void appendDefaults(Buffer& out, const Rules& rules, std::string_view attributes);
  void appendSpacing(Buffer& out, std::string_view markup) const;
  void spend(std::size_t bytes, const Buffer& out);
  [[noreturn]] void failEntity(std::string_view fault) const;

  std::unordered_map<std::string_view, Entity> entities_;
  std::unordered_map<std::string_view, const Rules*> rules_;
  std::array<bool, 256> ruledBytes_{};
  std::vector<std::string_view> open_;  // the entities that are being expanded
  std::size_t allowance_;
};

}  // namespace graft::core::xml
