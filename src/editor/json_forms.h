// The JSON of the types in <graft/authoring.h>: each member under its own name. Only calls.cpp includes this.
#pragma once

#include <nlohmann/json.hpp>

#include "graft/authoring.h"
#include "graft/tools.h"

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& to, const std::optional<Value>& value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<Value>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<Value>());
  }
};

#define GRAFT_SENT(Type, ...)                                                         \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))          \
  }

namespace graft {

GRAFT_SENT(Place, file, line, column, cell)
GRAFT_SENT(Diagnostic, place, message, hint, value, length, warning)
GRAFT_SENT(FunctionHelp, name, family, signature, summary)

}  // namespace graft

namespace graft::authoring {

NLOHMANN_JSON_SERIALIZE_ENUM(FileKind, {{FileKind::Structure, "structure"},
                                        {FileKind::Map, "map"},
                                        {FileKind::Job, "job"},
                                        {FileKind::Sample, "sample"},
                                        {FileKind::Schema, "schema"}})
NLOHMANN_JSON_SERIALIZE_ENUM(
    Role, {{Role::Value, "value"}, {Role::Loop, "loop"}, {Role::Filter, "filter"}, {Role::Join, "join"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Field, {{Field::Value, "value"}, {Field::Filter, "filter"}, {Field::Loop, "loop"}})
NLOHMANN_JSON_SERIALIZE_ENUM(TraceNode::Kind, {{TraceNode::Kind::Empty, "empty"},
                                               {TraceNode::Kind::Literal, "literal"},
                                               {TraceNode::Kind::Path, "path"},
                                               {TraceNode::Kind::Call, "call"},
                                               {TraceNode::Kind::Loop, "loop"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Action, {{Action::Connect, "connect"},
                                      {Action::Join, "join"},
                                      {Action::Retarget, "retarget"},
                                      {Action::Disconnect, "disconnect"},
                                      {Action::Write, "write"},
                                      {Action::Prune, "prune"},
                                      {Action::PlaceInput, "placeInput"},
                                      {Action::PlaceFunction, "placeFunction"},
                                      {Action::AddLookup, "addLookup"},
                                      {Action::Add, "add"},
                                      {Action::Rename, "rename"},
                                      {Action::Copy, "copy"},
                                      {Action::Remove, "remove"},
                                      {Action::SetType, "setType"},
                                      {Action::SetOccurrences, "setOccurrences"},
                                      {Action::Inherit, "inherit"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Spot, element, rule, field)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Edit, action, spot, node, source, text, answer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Delivery, format, oneFile)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, files, parameters)

GRAFT_SENT(FileEntry, path, kind, size, stamp)
GRAFT_SENT(Member, name, step, min, max, content)
GRAFT_SENT(Content, type, children)
GRAFT_SENT(Tree, key, file, format, data, root, contents)
GRAFT_SENT(Link, source, target, role, partner, implied, broken)
GRAFT_SENT(Rule, target, line, value, loop, filter, block, computed, joins, implied)
GRAFT_SENT(Missing, parent, step)
GRAFT_SENT(Problem, diagnostic, element)
GRAFT_SENT(Description, problems, inputs, output, rules, links, missingInputs, missingOutputs, unmapped, unfollowed,
           parameters)
GRAFT_SENT(Declaration, type, inherits, origin, bases)
GRAFT_SENT(Answer, id, label, detail)
GRAFT_SENT(Outcome, text, element, question, answers)
GRAFT_SENT(Candidate, text, kind, detail)
GRAFT_SENT(Completion, typed, candidates)
GRAFT_SENT(SampleValues, values, records)
GRAFT_SENT(Branch, name, format, written, text, table, notTabular, clipped)
GRAFT_SENT(Report, branches, read, rejected, problems, failed, partial)
GRAFT_SENT(TraceNode, kind, text, function, parameter, optional, values, arguments)

}  // namespace graft::authoring
