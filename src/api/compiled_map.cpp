#include "api/compiled_map.h"

#include <algorithm>

#include "api/host_functions.h"
#include "diagnostics/fail.h"

namespace graft {
namespace {

std::shared_ptr<const core::Program> checked(const std::shared_ptr<const core::SourceText>& source,
                                             core::Library& library, const core::Registry& functions) {
  core::Mistakes mistakes;
  std::shared_ptr<const core::Program> program = core::checkMap(source, library, functions, mistakes);
  mistakes.raise();
  return program;
}

std::optional<core::Configured> usualOutputFormat(const core::Program& program, bool withOptions) {
  std::optional<core::Configured> format = program.output->format;
  if (format && !withOptions) format->options.clear();
  return format;
}

}  // namespace

Map::State::State(const std::shared_ptr<const core::SourceText>& source, core::Library& library,
                  const core::Registry& functions, bool outputOptions)
    : engine(checked(source, library, functions)),
      inputFormats(program().input->format),
      outputFormats(usualOutputFormat(program(), outputOptions)),
      sources(library.sources()) {
  // A mistake in a format line is the definition's, whichever formats its runs will use.
  inputFormats.choose({}, {});
  outputFormats.choose({}, {});
  for (const core::MapLookup& lookup : program().lookups) {
    lookupFormats.emplace_back(lookup.structure->format).choose({}, {});
  }
}

std::vector<std::string> Map::State::branchNames() const {
  std::vector<std::string> names;
  for (const core::Element* child : program().output->root->content->children) {
    if (!child->attribute) names.push_back(child->name);
  }
  return names;
}

const core::Element* Map::State::branchNamed(const std::string& name) const {
  if (name.empty()) return nullptr;
  const auto& children = program().output->root->content->children;
  for (const auto member : {&core::Element::name, &core::Element::local}) {
    for (const core::Element* child : children) {
      if (child->*member == name && !child->attribute) return child;
    }
  }
  core::failUsage("the output has no branch `" + name + "`", core::hintAmong(name, branchNames(), "branches"));
}

std::size_t Map::State::lookupNamed(const std::string& name) const {
  std::vector<std::string> names;
  for (const core::MapLookup& lookup : program().lookups) {
    if (lookup.name == name) return names.size();
    names.push_back(lookup.name);
  }
  core::failUsage("the map has no lookup `" + name + "`", core::hintAmong(name, names, "lookups"));
}

std::shared_ptr<const core::WritePlan> Map::State::writePlan(const core::Format& format,
                                                             const core::Element* branch) const {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const core::WritePlan>& plan = plans_[{&format, branch}];
  if (!plan) plan = format.writePlan(engine.rootFor(branch));
  return plan;
}

namespace core {

std::string hintAmong(const std::string& name, const std::vector<std::string>& names, std::string_view plural) {
  std::string hint = suggestName(name, names);
  if (!hint.empty()) return hint;
  if (names.empty()) return "it has no " + std::string(plural);
  for (const std::string& known : names) hint += (hint.empty() ? "" : ", ") + known;
  return "its " + std::string(plural) + " are: " + hint;
}

void checkParameters(const Parameters& given, const std::vector<ParameterInfo>& declared, const std::string& file) {
  const auto refuse = [&file](std::string message, std::string hint) {
    throw Error(Fault::Definition, Diagnostic{.place = {file}, .message = std::move(message), .hint = std::move(hint)});
  };
  for (const auto& entry : given) {
    const auto isIt = [&entry](const ParameterInfo& parameter) { return parameter.name == entry.first; };
    if (std::ranges::any_of(declared, isIt)) continue;
    std::vector<std::string> names;
    names.reserve(declared.size());
    for (const ParameterInfo& parameter : declared) names.push_back(parameter.name);
    refuse("there is no parameter `" + entry.first + "`", hintAmong(entry.first, names, "parameters"));
  }
  for (const ParameterInfo& parameter : declared) {
    if (!parameter.required || given.contains(parameter.name)) continue;
    refuse("the parameter $" + parameter.name + " has no value", "give it with --param " + parameter.name + "=VALUE");
  }
}

std::vector<ParameterInfo> parametersOf(const Program& program) {
  std::vector<ParameterInfo> parameters;
  parameters.reserve(program.parameters.size());
  for (const MapParameter& parameter : program.parameters) {
    parameters.push_back({parameter.name, publicType(parameter.type), parameter.fallback == nullptr});
  }
  return parameters;
}

}  // namespace core
}  // namespace graft
