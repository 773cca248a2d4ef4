// Makes nodes of JSON's values.
//
// In an ordered list, each occurrence of a repeating element has the key as its name, and is `inArray` unless it stood
// alone. An EmptyArray node starts an array where no item shows it: `[]`, a key given twice in a row, or, if it is
// `resumed`, an array of an earlier batch. An `unfinished` one ends the items of an array that goes on in the next, and
// one with the text "null" is a null where the structure repeats.
#pragma once

#include <string_view>
#include <unordered_set>
#include <utility>

#include "formats/json/bindings.h"
#include "formats/json/tokens.h"
#include "formats/reading.h"

namespace graft::core::json {

// The children of one node, as they are added.
struct Siblings {
  Node* parent;
  Node* latest = nullptr;
  Node* latestListed = nullptr;  // in the ordered list
  Node** tails = nullptr;        // by slot; made only when a key comes back after another
};

class Binder {
 public:
  Binder(const std::vector<Binding>& bindings, bool everyStranger)
      : bindings_(bindings), everyStranger_(everyStranger) {}

  // `text` is the batch's own, or its copy between the opening and the closing.
  void start(const Batch& batch, std::string_view text, Arena& arena, ParsedBatch& parsed);

  // Adds a node that stands at `at`. Places are asked for in the order of the text.
  Node* add(Siblings& siblings, const Binding& binding, std::string_view key, const char* at);
  Node* addAny(Siblings& siblings, std::string_view key, const char* at);
  // Adds an EmptyArray node, if the parent is ordered.
  Node* addArrayNote(Siblings& siblings, const Binding& binding, std::string_view key);
  // Each fills the node from the next value.
  void read(Node& node, const Binding& binding);
  void readAny(Node& node);
  // Lets the node list its children in order, if they are to be.
  static void beginChildren(Node& node, const Binding& binding) {
    node.ordered = binding.ordered || node.parent->ordered;
  }

  // Takes back all but the first `count` that were reported.
  void forgetStrangers(std::size_t count);

  // The line and the column.
  std::pair<std::uint32_t, std::uint32_t> locate(const char* at) {
    while (at > lineEnd_) nextLine();
    return {line_, static_cast<std::uint32_t>(at - lineStart_) + columnShift_};
  }

  Tokens tokens;

 private:
  using StrangerKey = std::pair<const Projection*, std::string_view>;
  struct StrangerHash {
    std::size_t operator()(const StrangerKey& key) const {
      return std::hash<std::string_view>()(key.second) + key.first->number;
    }
  };

  Node* addInline(Siblings& siblings, const Binding& binding, std::string_view key, const char* at);
  void nextLine();
  void place(Node& node, const char* at);
  void list(Siblings& siblings, Node& node, std::string_view key);
  void link(Siblings& siblings, Node& node, std::uint32_t slot);

  void readScalar(Node& node);
  void readContainer(Node& node, const Binding& binding, char first);
  void readObject(Node& node, const Binding& binding);
  void readOtherKey(Siblings& siblings, const Binding& binding, std::string_view key, const char* at);
  void readMember(Siblings& siblings, const Binding* binding, std::string_view key);
  void readItems(Siblings& siblings, const Binding& binding, std::string_view key);
  void readOwnText(Siblings& siblings);
  void refuse(Node& node, const Binding& binding, char first);
  // Whether the latest token was a bracket of the closing.
  bool closedByCut() const { return tokens.at() > end_ && cut_; }

  const std::vector<Binding>& bindings_;
  bool everyStranger_;
  Arena* arena_ = nullptr;
  ParsedBatch* parsed_ = nullptr;
  const char* begin_ = nullptr;
  const char* end_ = nullptr;
  bool cut_ = false;
  const char* lineStart_ = nullptr;
  const char* lineEnd_ = nullptr;
  std::uint32_t line_ = 0;
  std::uint32_t columnShift_ = 0;
  std::unordered_set<StrangerKey, StrangerHash> strangers_;
};

}  // namespace graft::core::json
