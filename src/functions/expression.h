// The nodes of the tree that the evaluator walks. They are immutable and shared by threads.
#pragma once

#include <memory>

#include "values/arena.h"
#include "values/callback.h"
#include "values/value.h"

namespace graft::core {

// One thread's state, as far as functions see it.
struct Evaluation {
  Arena* arena = nullptr;  // for results; they are needed until the record is done
  Value now;               // the run's one instant: a DateTime in UTC
  // The node that was read last. A data Error with no place is placed there, so a function that finds fault with an
  // argument does so before it evaluates the next where it can.
  const Node* lastRead = nullptr;
};

// Returns false to stop.
using ValueVisitor = Callback<bool(const Value&)>;

class Expression {
 public:
  virtual ~Expression() = default;
  // The value of an expression that has at most one.
  virtual Value evaluate(Evaluation& evaluation) const = 0;
  // Each of its values, which may be null but not absent. Returns false if the visitor stopped it.
  virtual bool each(Evaluation& evaluation, ValueVisitor visit) const {
    const Value value = evaluate(evaluation);
    return value.kind() == Value::Kind::Absent || visit(value);
  }
};

}  // namespace graft::core
