// Steps from element to element.
#include <algorithm>

#include "diagnostics/fail.h"
#include "runtime/code.h"
#include "runtime/node_checks.h"
#include "structures/element_values.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

bool isChildOf(const Element& element, const Content& content) {
  return element.index < content.children.size() && content.children[element.index] == &element;
}

// A leaf that is Broken fails when it is read. A container would just seem empty, so it fails when it is reached.
const Node* reached(const Node* node, Context& context) {
  if (node->kind == NodeKind::Broken && !node->element->content->children.empty()) {
    context.lastRead = node;
    failBroken(*node);
  }
  return node;
}

bool sameData(const Node* left, const Node* right) {
  for (; left != nullptr && right != nullptr; left = left->next, right = right->next) {
    if (left->kind != right->kind || left->text() != right->text() || left->ordered || right->ordered) return false;
    for (const Element* child : left->element->content->children) {
      if (!sameData(left->child(child->index), right->child(child->index))) return false;
    }
  }
  return left == right;
}

// The node's children of those elements that `wanted` picks, in document order.
std::vector<const Node*> childrenInOrder(const Node& node, const std::vector<const Element*>& elements,
                                         Callback<bool(const Element&)> wanted) {
  std::vector<const Node*> children;
  for (const Element* element : elements) {
    if (!wanted(*element)) continue;
    for (const Node* child = node.child(element->index); child != nullptr; child = child->next) {
      children.push_back(child);
    }
  }
  std::ranges::stable_sort(children, [](const Node* a, const Node* b) { return precedes(*a, *b); });
  return children;
}

struct Step {
  const Term* term = nullptr;       // Child or Parent
  const Content* within = nullptr;  // for one element: the content that it is a child of
  std::uint32_t index = 0;
  bool up = false;

  const Node* single(const Node* node, Context& context) const {
    if (node->element->content == within) return only(node->child(index), context);
    if (!up) return oneOfSeveral(node, context);
    node = node->parent;
    if (node->element == nullptr) return nullptr;
    return node->partial() ? context.whole(node) : node;
  }

  [[gnu::noinline]] const Node* oneOfSeveral(const Node* node, Context& context) const {
    for (const Element* element : term->elements) {
      if (isChildOf(*element, *node->element->content)) return only(node->child(element->index), context);
    }
    return nullptr;
  }

  static const Node* only(const Node* node, Context& context) {
    if (node == nullptr) return nullptr;
    if (node->next != nullptr) failRepeated(*node);
    return reached(node, context);
  }

  [[noreturn, gnu::noinline]] static void failRepeated(const Node& first) { failSecond(*first.next, placeOf(first)); }
};

using NodeVisitor = Callback<bool(const Node*)>;

class Path {
 public:
  Path(const Term& last, Code& code) {
    for (start_ = &last; start_->kind == Term::Kind::Child || start_->kind == Term::Kind::Parent;
         start_ = start_->operands[0]) {
      Step step{.term = start_, .up = start_->kind == Term::Kind::Parent};
      if (start_->elements.size() == 1) {
        step.within = start_->shape.reaches[0]->parent->element->content;
        step.index = start_->elements[0]->index;
      }
      steps_.insert(steps_.begin(), step);
    }
    const bool rooted = start_->kind == Term::Kind::Root || start_->kind == Term::Kind::Lookup;
    if (start_->kind == Term::Kind::Local) {
      local_ = start_->slot;
    } else if (!rooted) {
      from_ = code.compile(start_);
    }
  }

  [[gnu::always_inline]] const Node* find(Context& context) const {
    return local_ != kNoSlot ? follow(context.locals[local_].node(), context) : findFromAfar(context);
  }

  // What find gives if every step is there and has nothing amiss; else null. It calls nothing, which makes it quick.
  [[gnu::always_inline]] const Node* findPlainly(const Context& context) const {
    const Node* node = local_ != kNoSlot ? context.locals[local_].node() : nullptr;
    for (const Step& step : steps_) {
      if (node == nullptr) break;
      if (node->element->content == step.within) {
        node = node->child(step.index);
        if (node == nullptr || node->next != nullptr || node->kind == NodeKind::Broken) return nullptr;
      } else {
        node = node->parent;
        if (!step.up || node->element == nullptr || node->partial()) return nullptr;
      }
    }
    return node;
  }

  bool each(Context& context, NodeVisitor visit) const {
    const auto from = [&](const Node* node) { return node == nullptr || spread(node, 0, context, visit); };
    if (local_ != kNoSlot) return from(context.locals[local_].node());
    if (from_ != nullptr) return from_->each(context, [&](const Value& value) { return from(value.node()); });
    const std::span<const Node* const> all = roots(context);
    return std::ranges::all_of(all, from);
  }

 private:
  [[gnu::noinline]] const Node* findFromAfar(Context& context) const {
    if (from_ != nullptr) return follow(from_->evaluate(context).node(), context);
    const Node* found = nullptr;
    for (const Node* root : roots(context)) {
      const Node* node = follow(root, context);
      if (found != nullptr && node != nullptr && (steps_.empty() || !sameData(found, node)))
        failSeveralInputs(*found, *node);
      if (found == nullptr) found = node;
    }
    return found;
  }

  [[noreturn]] static void failSeveralInputs(const Node& first, const Node& second) {
    Diagnostic diagnostic{
        .message = "one `" + second.element->name +
                   "` is needed, but the inputs have different ones; the first is in " + documentOf(first).name,
        .hint = "outside a loop, a path reads every input in turn; read it inside the loop, or use First(...)"};
    placeAt(diagnostic, second);
    throw Error(Fault::Data, std::move(diagnostic));
  }

  std::span<const Node* const> roots(const Context& context) const {
    if (start_->kind == Term::Kind::Lookup) return context.run.lookups[start_->index]->roots;
    return context.roots(start_->slot);
  }

  const Node* follow(const Node* node, Context& context) const {
    for (const Step& step : steps_) {
      if (node == nullptr) break;
      node = step.single(node, context);
    }
    return node;
  }

  bool spread(const Node* node, std::size_t at, Context& context, NodeVisitor visit) const {
    if (at == steps_.size()) return visit(node);
    const Step& step = steps_[at];
    const std::vector<const Element*>& elements = step.term->elements;
    if (elements.size() > 1) return spreadInOrder(*node, at, context, visit);
    if (elements.empty() || !elements[0]->repeats()) {
      node = step.single(node, context);
      return node == nullptr || spread(node, at + 1, context, visit);
    }
    if (!isChildOf(*elements[0], *node->element->content)) return true;
    for (const Node* child = node->child(step.index); child != nullptr; child = child->next) {
      if (!spread(reached(child, context), at + 1, context, visit)) return false;
    }
    return true;
  }

  bool spreadInOrder(const Node& node, std::size_t at, Context& context, NodeVisitor visit) const {
    const std::vector<const Node*> children = childrenInOrder(
        node, steps_[at].term->elements, [&](const Element& each) { return isChildOf(each, *node.element->content); });
    return std::ranges::all_of(
        children, [&](const Node* child) { return spread(reached(child, context), at + 1, context, visit); });
  }

  const Term* start_;
  Slot local_ = kNoSlot;
  const Expression* from_ = nullptr;
  std::vector<Step> steps_;
};

class Elements final : public Expression {
 public:
  Elements(const Term& term, Code& code) : path_(term, code) {}
  Value evaluate(Evaluation& evaluation) const override { return Value::ofNode(path_.find(contextOf(evaluation))); }
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    return path_.each(contextOf(evaluation), [&](const Node* node) { return visit(Value::ofNode(node)); });
  }

 private:
  Path path_;
};

// The type that all of the term's elements have, with no restriction; else None.
Type unrestrictedType(const Term& term) {
  const Type type = term.elements.empty() ? Type::None : term.elements[0]->content->type;
  const auto agrees = [&](const Element* each) { return each->content->type == type && each->content->unrestricted(); };
  return std::ranges::all_of(term.elements, agrees) ? type : Type::None;
}

class ElementValues final : public Expression {
 public:
  ElementValues(const Term& term, Code& code) : path_(term, code), unrestricted_(unrestrictedType(term)) {}
  Value evaluate(Evaluation& evaluation) const override {
    const Node* node = path_.findPlainly(contextOf(evaluation));
    if (node == nullptr) return findAndRead(evaluation);
    evaluation.lastRead = node;
    if (unrestricted_ == Type::String && node->kind == NodeKind::Text) return Value::ofText(node->text());
    return read(*node, *evaluation.arena);
  }
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    return path_.each(contextOf(evaluation), [&](const Node* node) {
      evaluation.lastRead = node;
      const Value value = readValue(*node, *evaluation.arena);
      return value.kind() == Value::Kind::Absent || visit(value);
    });
  }

 private:
  [[gnu::noinline]] Value findAndRead(Evaluation& evaluation) const {
    const Node* node = path_.find(contextOf(evaluation));
    if (node == nullptr) return {};
    evaluation.lastRead = node;
    return readValue(*node, *evaluation.arena);
  }

  [[gnu::noinline]] Value read(const Node& node, Arena& arena) const {
    if (isNumeric(unrestricted_) && (node.kind == NodeKind::Text || node.kind == NodeKind::Number)) {
      if (const Value number = readShortNumber(node.text(), unrestricted_); !number.missing()) return number;
    }
    return readTypedValue(node, arena);
  }

  Path path_;
  Type unrestricted_;
};

class Descendants final : public Expression {
 public:
  Descendants(const Term& term, Code& code) : elements_(term.elements), from_(code.compile(term.operands[0])) {}
  Value evaluate(Evaluation& /*evaluation*/) const override { return {}; }  // it always has several
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    return from_->each(evaluation, [&](const Value& start) {
      return start.node() == nullptr || below(*start.node(), contextOf(evaluation), visit);
    });
  }

 private:
  bool wanted(const Element* element) const { return std::ranges::contains(elements_, element); }

  bool below(const Node& node, Context& context, ValueVisitor visit) const {
    const auto mayLead = [&](const Element& each) { return !each.content->children.empty() || wanted(&each); };
    const std::vector<const Node*> children = childrenInOrder(node, node.element->content->children, mayLead);
    return std::ranges::all_of(children, [&](const Node* child) {
      reached(child, context);
      return (!wanted(child->element) || visit(Value::ofNode(child))) && below(*child, context, visit);
    });
  }

  const std::vector<const Element*>& elements_;
  const Expression* from_;
};

}  // namespace

std::unique_ptr<Expression> makePath(const Term& term, Code& code) {
  if (term.kind == Term::Kind::Read) return std::make_unique<ElementValues>(*term.operands[0], code);
  return std::make_unique<Elements>(term, code);
}

std::unique_ptr<Expression> makeDescendants(const Term& term, Code& code) {
  return std::make_unique<Descendants>(term, code);
}

}  // namespace graft::core
