// Walks the bodies of a map and gives a Writer their elements, by the rules for missing values and hollow elements.
// emitter.cpp has loops and values, and emit_containers.cpp the elements that have a body.
#pragma once

#include <optional>
#include <vector>

#include "formats/writing.h"
#include "runtime/code.h"

namespace graft::core {

// For the part of a document that is outside any record.
class StreamedOutput {
 public:
  virtual ~StreamedOutput() = default;
  // If the production is streamed: writes its occurrences at this point, and gives their number.
  virtual std::optional<std::uint64_t> emit(const Production& production) = 0;
  // Sends on what has been written, which will not be taken back.
  virtual void flush() = 0;
};

// Occurrences written by outermost loops, by the child of the output root that they are or are in.
using WrittenCounts = std::vector<std::pair<const Element*, std::uint64_t>>;

class Emitter {
 public:
  Emitter(const Code& code, Context& context, Writer& writer, const WritePlan& plan, bool mirrors);

  // The whole document for `branch` (null: all), whose root is `root`.
  void document(const Element& root, const Element* branch, StreamedOutput* streamed, WrittenCounts& written);
  // For occurrences inside `ancestors`, outside any document of this emitter's.
  void standIn(std::vector<const Element*> ancestors) { path_ = std::move(ancestors); }
  // One turn of the production's loop, whose variables are bound. False if it gave no occurrence.
  bool turn(const Production& production, const Element& element);
  // Says in an error that has come out of this emitter what was being made, and readies it for more.
  void recover(Error& error);

  // Give up where a faithful copy would not be valid, rather than copy it element by element.
  bool strictCopies = false;
  // Only a part of the input is read, so outermost loops may give fewer occurrences than are required.
  bool readsPart = false;

 private:
  // A required element with no value, or too few occurrences. It is an error unless an element around it is hollow.
  struct Lack {
    const Element* element = nullptr;
    std::uint64_t count = 0;
    const Choice* choice = nullptr;
    const Span* statement = nullptr;
  };

  std::uint64_t child(const Child& child);
  std::uint64_t produce(const Production& production, const Element& element);
  bool occurrence(const Production& production, const Element& element);
  bool copy(const Node& node, const Element& element);
  bool leaf(const Element& element, const Value& value, bool readsData);
  bool noValue(const Element& element, bool isNull, bool readsData);
  bool container(const Body& body, const Element& element, bool kept, const Element* only = nullptr);
  void act(const Body& body);
  void pick(const Action& action);
  Value ownValue(const Body& body, const Element& element);
  void children(const Body& body, const Element& element, const Value& own, const Element* only);
  void checkChoices(const Element& element, const std::uint64_t* counts);
  static const Name* nameFor(const Element& element, const Node* source);
  void lack(Lack lack);
  [[noreturn]] void failLack();

  const Code& code_;
  Context& context_;
  Writer& writer_;
  std::size_t order_;
  bool mirrors_;
  StreamedOutput* streamed_ = nullptr;
  WrittenCounts* written_ = nullptr;
  const Element* branch_ = nullptr;

  std::vector<const Element*> path_;  // the open elements
  const Element* making_ = nullptr;   // the leaf, if one is being made
  const Span* statement_ = nullptr;
  const Node* item_ = nullptr;  // of the innermost loop: where an error with no better place is
  std::size_t loops_ = 0;
  std::size_t outerDepth_ = 0;
  bool found_ = false;  // the open element is not hollow
  Lack lack_;
  std::vector<const Element*> lackPath_;
};

// Gives the error the place of what was read last, unless it has one.
void placeError(Error& error, const Context& context);

}  // namespace graft::core
