// A Program's terms and loops as the trees that the evaluator walks. Made once, and shared by all runs.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "maps/walk.h"
#include "runtime/context.h"

namespace graft::core {

class LoopCode;

struct ChildCode {
  const Child* child = nullptr;
  const Element* element = nullptr;
  const Expression* value = nullptr;  // if the child is single and has one plain value, with no loop or guard
  bool readsData = false;
  std::optional<Value::Kind> fitting;  // these values need no fitting
  bool plainNumber = false;            // the element takes any number of its type
};

struct BodyCode {
  std::array<std::vector<ChildCode>, 3> children;  // by ChildOrder
};

// What a term's value depends on, as the largest of its parts that need none of the locals that it binds itself.
class Inputs {
 public:
  enum class Lifetime {
    Unknown,  // an input failed, so nothing can be remembered
    Batch,
    Run,
  };

  // Appends bytes that are the same only if the term's value is. `held` is set to a held element among the inputs.
  Lifetime identify(Context& context, Buffer& out, const Node** held = nullptr) const;

  std::vector<const Expression*> parts;
};

class Code {
 public:
  Code(const Program& program, bool tracing);
  ~Code();

  const Expression& operator[](const Term* term) const { return *expressions_[term->number]; }
  const LoopCode& operator[](const Loop* loop) const { return *loops_[loop->number]; }
  const BodyCode& operator[](const Body* body) const { return bodies_[body->number]; }
  bool holds(const Term* condition, Context& context) const {
    return condition == nullptr || (*this)[condition].evaluate(context).isTrue();
  }
  Context makeContext(const RunData& run, Arena& arena) const { return {run, arena, program.slotCount, siteCount_}; }

  // For the parts of the code, while it is being made. Null gives null.
  const Expression* compile(const Term* term);
  const LoopCode& compile(const Loop& loop);
  Inputs inputsOf(const Term& term);
  std::size_t makeSite() { return siteCount_++; }

  const Program& program;
  Dependencies dependencies;

 private:
  std::unique_ptr<Expression> make(const Term& term);
  std::unique_ptr<Expression> makeCall(const Term& term);
  void compile(const Body& body);

  bool tracing_;
  std::size_t siteCount_ = 0;
  std::vector<std::unique_ptr<Expression>> expressions_;
  std::vector<std::unique_ptr<LoopCode>> loops_;
  std::vector<BodyCode> bodies_;
};

// Each makes the node for terms of one family.
std::unique_ptr<Expression> makePath(const Term& term, Code& code);  // Root, Lookup, Child, Parent, and Read of those
std::unique_ptr<Expression> makeDescendants(const Term& term, Code& code);
std::unique_ptr<Expression> makeSequence(const Term& term, Code& code);  // Records, For, Nth, Only, Collect, Items
// Gives an aggregate's streamed result, or its last one if its inputs are the same.
std::unique_ptr<Expression> rememberAggregate(const Term& term, std::unique_ptr<Expression> aggregate, Code& code);

// The Records term from whose elements, one at a time, all of the loop's items come; null if there is none.
const Term* driverOf(const Loop& loop);

}  // namespace graft::core
