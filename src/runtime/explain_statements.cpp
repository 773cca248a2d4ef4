#include <algorithm>

#include "runtime/explain.h"
#include "syntax/printing.h"

namespace graft::core {
namespace {

std::string describe(const Term& term);

std::string describeAll(const std::vector<const Term*>& terms) {
  std::string text;
  for (const Term* term : terms) text += (text.empty() ? "" : ", ") + describe(*term);
  return text;
}

std::string describe(const Loop& loop) {
  std::string text = " for " + describe(*loop.source);
  for (const Join& join : loop.joins) {
    text += join.kind == JoinKind::Inner ? " join " : join.kind == JoinKind::Left ? " left join " : " full join ";
    text += describe(*join.source) + (join.on == nullptr ? "" : " on " + describe(*join.on));
  }
  if (loop.where != nullptr) text += " where " + describe(*loop.where);
  if (!loop.otherwise.empty()) text += " otherwise";
  for (const Carry& carry : loop.carries) text += " carry " + describe(*carry.start) + " then " + describe(*carry.next);
  if (!loop.groupBy.empty()) text += (loop.adjacent ? " group adjacent by " : " group by ") + describeAll(loop.groupBy);
  if (!loop.distinctBy.empty()) text += " distinct by " + describeAll(loop.distinctBy);
  for (const SortKey& key : loop.sortBy) {
    text += (&key == loop.sortBy.data() ? " sort by " : ", ") + describe(*key.key) + (key.descending ? " desc" : "");
  }
  return loop.limit == nullptr ? text : text + " limit " + describe(*loop.limit);
}

std::string stepFrom(const Term& term, const std::string& step) {
  const Term& from = *term.operands[0];
  const std::string start = describe(from);
  if (start == "." && term.kind != Term::Kind::Descendant) return step;
  return (start == "/" ? "" : start) + '/' + step;
}

std::string describe(const Term& term) {
  using Kind = Term::Kind;
  switch (term.kind) {
    case Kind::Constant:
      if (term.value.missing()) return "Constant(null)";
      return "Constant(" + (term.value.isText() ? spellText(term.value.text()) : toText(term.value)) + ')';
    case Kind::Parameter:
    case Kind::Local:
    case Kind::Lookup:
      return term.name;
    case Kind::Root:
      return "/";
    case Kind::Child:
    case Kind::Descendant:
      return stepFrom(
          term,
          (term.kind == Kind::Child ? "" : "/") +
              (term.elements.size() == 1 && !term.elements[0]->wildcard ? spellName(term.elements[0]->name) : "*"));
    case Kind::Parent:
      return stepFrom(term, "..");
    case Kind::Call:
      return term.function->name + '(' + describeAll(term.operands) + ')';
    case Kind::Invoke:
      if (term.routine->recursive) return std::string(term.span.text());
      return std::string(term.span.text()) + " -> " + describe(*term.routine->value);
    case Kind::For:
      return '(' + describe(*term.operands[0]) + describe(*term.loop) + ')';
    case Kind::Nth:
      return describe(*term.operands[0]) + '[' + describe(*term.operands[1]) + ']';
    default:
      return describe(*term.operands[0]);
  }
}

class StatementPrinter {
 public:
  void production(const Production& production, const std::string& name, const std::string& indent) {
    text += indent + name;
    if (production.guard != nullptr) text += " when " + describe(*production.guard);
    if (production.loop != nullptr) text += describe(*production.loop);
    if (production.value != nullptr) {
      text += " = " + describe(*production.value) + '\n';
    } else if (production.body == nullptr || (production.body->source != nullptr && production.bindings.size() == 1)) {
      text += " = a copy of " +
              describe(production.body == nullptr ? *production.original : *production.bindings[0].value) + '\n';
    } else if (std::ranges::contains(open_, production.body)) {
      text += " as above, at any depth\n";
    } else {
      text += '\n';
      body(*production.body, indent + "  ");
    }
  }

  std::string text;

 private:
  void body(const Body& body, const std::string& indent) {
    open_.push_back(&body);
    for (const Action& action : body.actions) {
      if (action.kind == Action::Kind::Pick) {
        text += indent + "once" + describe(*action.loop) + '\n';
      } else {
        text += indent + (action.kind == Action::Kind::Let ? "let " : "assert ") + describe(*action.value) + '\n';
      }
    }
    for (const Production& own : body.text) production(own, ".", indent);
    for (const Child& child : body.children) {
      for (const Production& each : child.productions) production(each, spellName(child.element->name), indent);
    }
    open_.pop_back();
  }

  std::vector<const Body*> open_;
};

}  // namespace

std::string explainStatements(const Program& program) {
  StatementPrinter printer;
  printer.production(program.root, spellName(program.output->root->name), "  ");
  return "What is written:\n" + printer.text;
}

}  // namespace graft::core
