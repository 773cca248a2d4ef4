#include <algorithm>

#include "api/compiled_map.h"
#include "api/definition_files.h"
#include "api/host_functions.h"
#include "api/map_run.h"
#include "diagnostics/fail.h"

namespace graft {
namespace {

Map compile(const std::string& path, core::Library library, const std::vector<HostFunction>& functions) {
  const auto source = core::requireSource(library, path, "map");
  return Map(std::make_shared<const Map::State>(source, library, core::registryWith(functions)));
}

// Types that share types can unfold to more elements than memory holds.
class ShapeBuilder {
 public:
  Field fieldOf(const core::Element& element) {
    constexpr std::size_t kMostFields = 100'000;
    if (++fields_ > kMostFields) core::failUsage("the output's structure unfolds to more than 100,000 elements");
    const core::Content& content = *element.content;
    Field field{.name = element.name, .optional = element.min == 0, .nullable = content.nullable};
    field.repeats = element.repeats();
    if (std::ranges::contains(open_, &content)) {
      field.type = ValueType::Any;
      return field;
    }
    field.type = core::publicType(content.type);
    field.scale = content.scale;
    field.list = content.list;
    open_.push_back(&content);
    for (const core::Element* child : content.children) field.children.push_back(fieldOf(*child));
    open_.pop_back();
    return field;
  }

 private:
  std::vector<const core::Content*> open_;
  std::size_t fields_ = 0;
};

}  // namespace

Map Map::fromFile(const std::string& path, const std::vector<HostFunction>& functions) {
  return compile(path, core::Library(), functions);
}

Map Map::fromTexts(const Definitions& definitions, const std::vector<HostFunction>& functions) {
  const auto read = [&texts = definitions.texts](const std::string& path) -> std::optional<std::string> {
    const std::string wanted = core::pathFrom({}, path);
    for (const auto& [name, text] : texts) {
      if (core::pathFrom({}, name) == wanted) return text;
    }
    return std::nullopt;
  };
  return compile(definitions.map, core::Library(read), functions);
}

Report Map::run(const std::vector<Input>& inputs, const std::vector<Output>& outputs, const RunOptions& options) const {
  return core::runToDisk(*state_, core::openInputs(inputs, outputs), outputs, options);
}

std::string Map::transform(std::string_view document, const RunOptions& options) const {
  std::string result;
  const Output output = Output::memory(result);
  core::runToDisk(*state_, {{core::memoryInput("<memory>", document), {}}}, {&output, 1}, options);
  return result;
}

Lookup Map::loadLookup(const std::string& name, const std::vector<Input>& inputs, const Settings& settings) const {
  const std::size_t index = state_->lookupNamed(name);
  return {std::make_shared<Lookup::State>(
      Lookup::State{state_, index, core::holdLookup(*state_, index, inputs, settings)})};
}

const std::vector<Diagnostic>& Map::warnings() const { return state_->program().warnings; }

std::string Map::explain() const { return state_->engine.explain(); }

std::vector<ParameterInfo> Map::parameters() const { return core::parametersOf(state_->program()); }

std::vector<LookupInfo> Map::lookups() const {
  std::vector<LookupInfo> lookups;
  for (const core::MapLookup& lookup : state_->program().lookups) lookups.push_back({lookup.name, lookup.file});
  return lookups;
}

std::vector<std::string> Map::branches() const { return state_->branchNames(); }

Field Map::shape(const std::string& branch) const {
  return ShapeBuilder().fieldOf(state_->engine.rootFor(state_->branchNamed(branch)));
}

std::string Map::outputFormat() const {
  const std::optional<core::Configured>& format = state_->program().output->format;
  return format ? format->name.text : "";
}

Definitions Map::definitions() const {
  Definitions definitions{state_->program().syntax.source->name};
  for (const auto& [path, source] : state_->sources) {
    if (source) definitions.texts[source->name] = source->text;
  }
  return definitions;
}

std::vector<std::string> Map::needsWholeInput(const std::string& branch, bool severalFiles) const {
  return state_->engine.needsWholeInput(state_->branchNamed(branch), severalFiles);
}

std::vector<Part> Map::split(const Input& input, std::uint64_t partBytes) const {
  const std::vector<Input> named = {input};
  const std::vector<core::FormattedInput> inputs = core::withFormats(core::openInputs(named), state_->inputFormats);
  if (inputs.size() != 1) core::failUsage(input.name + " names several files", "split each of them");
  std::vector<Part> parts;
  for (core::FilePart& part : state_->engine.split(inputs.front(), partBytes)) {
    parts.push_back({part.begin, part.end, part.line, std::move(part.opening), std::move(part.closing)});
  }
  return parts;
}

}  // namespace graft
