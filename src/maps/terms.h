// Makes the terms of a Program, with their shapes, and the conversions that a place needs of them.
#pragma once

#include <string>
#include <vector>

#include "maps/program.h"

namespace graft::core {

// Does to a value what a Convert term does.
Value convertAs(Wants wants, const Value& value, Arena& arena);

// "orders/order/@id"
std::string pathOf(const Reach& reach);

// After a mistake the result is the invalid term, of which nothing more is reported.
class TermMaker {
 public:
  TermMaker(Program& program, Mistakes& mistakes);

  Term* make(Term::Kind kind, Span span, Shape shape, std::vector<const Term*> operands = {});
  Loop* makeLoop(Span span, const Term* source);
  Body* makeBody(const Content* content);
  Slot makeSlot() { return program_.slotCount++; }
  // A reach with no parent.
  Reach* makeReach(const Element& element, int lookup);
  Reach* reachChild(Reach& parent, const Element& element);

  const Term* invalid() const { return invalid_; }
  const Term* mistake(Span span, std::string message, std::string hint = {});

  const Term* constant(Span span, Value value);
  const Term* text(Span span, std::string_view text);
  // A local that holds one value of `like`.
  Term* local(Slot slot, const Term* like, std::string name);
  // A call of a built-in function whose arguments are ready.
  const Term* call(std::string_view function, Span span, Type type, std::vector<const Term*> arguments);
  // Null stands for true.
  const Term* both(const Term* left, const Term* right);
  const Term* either(const Term* left, const Term* right);
  const Term* exists(const Term* term);
  // `value` for each turn of the loop.
  Term* forEach(const Loop* loop, const Term* value, Span span);
  // The children of `from` that are among `elements`.
  const Term* child(const Term* from, const std::vector<const Element*>& elements, Span span);

  // The values of elements; any other term as it is.
  const Term* read(const Term* term);
  // The term where one value is needed.
  const Term* single(const Term* term);
  const Term* convert(const Term* term, Wants wants);
  // One value, converted.
  const Term* one(const Term* term, Wants wants) { return single(convert(term, wants)); }

 private:
  // Steps and conversions move inside a For, so that the loop stays outermost, where the planner looks for it.
  const Term* withValue(const Term& loopTerm, const Term* value, Span span);

  Program& program_;
  Mistakes& mistakes_;
  const Term* invalid_;
};

// Whether it can be an element that has no value of its own.
bool isContainer(const Shape& shape);
// Whether the loop can have more than one turn.
bool repeats(const Loop& loop);
// Whether it is written so as to pick out one.
bool narrows(const Loop& loop);

}  // namespace graft::core
