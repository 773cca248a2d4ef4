// The namespace declarations in force at a point of a document.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace graft::core::xml {

// A namespace's number in a Vocabulary, so that names are matched without comparing URIs.
using Space = std::uint32_t;
constexpr Space kNoSpace = 0;
constexpr Space kXmlSpace = 1;
constexpr Space kXsiSpace = 2;
constexpr Space kUnknownSpace = UINT32_MAX;

// It keeps views, whose text must last until they are taken back.
class Namespaces {
 public:
  struct Binding {
    std::string_view prefix;
    std::string_view uri;
    Space space = kUnknownSpace;
    std::uint32_t earlier = 0;  // the binding before it in its bucket
  };

  // How many bindings every document starts with: those of no prefix, and of `xml`.
  static constexpr std::size_t kPredefined = 2;

  Namespaces() { reset(); }

  // Leaves only the predefined bindings, without looking at the text of the others.
  void reset();
  void declare(std::string_view prefix, std::string_view uri, Space space = kUnknownSpace);
  const std::vector<Binding>& bindings() const { return bindings_; }
  // Takes back all but the first `count` bindings.
  void keep(std::size_t count) {
    for (; bindings_.size() > count; bindings_.pop_back()) {
      latest_[bucketOf(bindings_.back().prefix)] = bindings_.back().earlier;
    }
  }

  const Binding& unprefixed() const { return bindings_[latest_[0]]; }
  // Null if the prefix is not declared.
  const Binding* find(std::string_view prefix) const {
    if (prefix.empty()) return &unprefixed();
    for (std::uint32_t at = latest_[bucketOf(prefix)]; at != 0; at = bindings_[at].earlier) {
      if (same(bindings_[at].prefix, prefix)) return &bindings_[at];
    }
    return nullptr;
  }

 private:
  static constexpr unsigned kBuckets = 64;

  // Bucket 0 is kept for the default namespace.
  static unsigned bucketOf(std::string_view prefix) {
    if (prefix.empty()) return 0;
    const auto byte = [prefix](std::size_t at) { return static_cast<unsigned char>(prefix[at]); };
    return 1 + (byte(0) + 5U * byte(prefix.size() / 2) + 11U * byte(prefix.size() - 1)) % kBuckets;
  }
  // Prefixes are too short for a call of memcmp to pay.
  static bool same(std::string_view one, std::string_view other) {
    if (one.size() != other.size()) return false;
    for (std::size_t i = 0; i < one.size(); ++i) {
      if (one[i] != other[i]) return false;
    }
    return true;
  }

  std::vector<Binding> bindings_;
  std::array<std::uint32_t, 1 + kBuckets> latest_{};
};

}  // namespace graft::core::xml
