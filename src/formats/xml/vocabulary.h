// The names that a projection knows, prepared for matching those of a document.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xml/namespaces.h"
#include "structures/projection.h"

namespace graft::core::xml {

// How many bytes must be readable from the start of a name that is looked up.
constexpr std::size_t kNamePadding = 8;

struct Match {
  const Element* element = nullptr;        // null if the structure lacks the name
  const Projection* projection = nullptr;  // null if it is not read
  std::uint32_t slots = 0;                 // of the element's nodes
  bool named = true;                       // its nodes need their names from the source
  bool typed = false;
};

// The child elements, or the attributes, of one element: a hash table with open addressing.
class NameTable {
 public:
  Match wildcard;

  // Call once, before adding at most that many names.
  void reserve(std::size_t count);
  // The name's text must outlive the table. Of two matches for one name, the first stays.
  void add(std::string_view local, Space space, Match match);
  // Makes this empty table give what `other` does, which is complete and outlives it.
  void share(const NameTable& other);

  const Match& find(std::string_view local, Space space) const {
    const Entry& entry = entries_[slotOf(local, keyOf(local), space)];
    return entry.match.element != nullptr ? entry.match : wildcard;
  }

 private:
  // A name's first and last eight bytes, which are all of most names.
  struct Key {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
  };
  struct Entry {
    Key key;
    std::uint32_t size = 0;
    Space space = kNoSpace;
    const char* text = nullptr;
    Match match;
  };

  static Key keyOf(std::string_view local) {
    static constexpr char kOnes[17] = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    const auto word = [](const char* bytes) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, bytes, sizeof bits);
      return bits;
    };
    const std::size_t width = std::min(local.size(), kNamePadding);
    const std::uint64_t mask = word(kOnes + kNamePadding - width);
    return {word(local.data()) & mask, word(local.end() - width) & mask};
  }

  // The name's entry, or the free one where it belongs.
  std::size_t slotOf(std::string_view local, Key key, Space space) const {
    for (std::size_t slot = (key.head * 0x9E3779B97F4A7C15 + key.tail) * 0xD6E8FEB86659FD93 >> shift_;; ++slot) {
      const Entry& entry = entries_[slot];
      if (entry.key.head == key.head && entry.key.tail == key.tail && entry.size == local.size() &&
          entry.space == space && (local.size() <= sizeof(Key) || std::string_view(entry.text, entry.size) == local)) {
        return slot;
      }
      if (entry.match.element == nullptr) return slot;
    }
  }

  static const Entry kNoEntries[2];
  std::vector<Entry> storage_;
  const Entry* entries_ = kNoEntries;
  unsigned shift_ = 63;
};

class Vocabulary {
 public:
  struct Children {
    NameTable elements;
    NameTable attributes;
  };

  explicit Vocabulary(const Projections& projections);

  const Projections& projections() const { return projections_; }
  const NameTable& roots() const { return roots_.elements; }
  const Children& under(const Projection& projection) const { return children_[projection.number]; }
  Space spaceOf(std::string_view uri) const;

 private:
  void addChildren(Children& children, const std::vector<const Element*>& elements,
                   const std::vector<const Projection*>& projections);
  void addName(NameTable& table, std::string name, Match match);

  const Projections& projections_;
  Children roots_;
  std::vector<Children> children_;
  std::deque<std::string> names_;
  std::map<std::string_view, Space> spaces_;
};

}  // namespace graft::core::xml
