// A map as the public interface holds it: the engine, and the formats and plans that its runs have needed so far.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "api/definition_files.h"
#include "api/format_choice.h"
#include "graft/graft.h"
#include "runtime/run.h"

namespace graft {

struct Map::State {
  // Throws the map's mistakes. Without `outputOptions`, those of the output structure's format line do not apply.
  State(const std::shared_ptr<const core::SourceText>& source, core::Library& library, const core::Registry& functions,
        bool outputOptions = true);

  const core::Program& program() const { return engine.program(); }
  std::vector<std::string> branchNames() const;
  // Null for "", the whole output. Both throw a definition Error for a name that the map does not have.
  const core::Element* branchNamed(const std::string& name) const;
  std::size_t lookupNamed(const std::string& name) const;
  std::shared_ptr<const core::WritePlan> writePlan(const core::Format& format, const core::Element* branch) const;

  core::Engine engine;
  core::FormatChoice inputFormats;
  core::FormatChoice outputFormats;
  std::deque<core::FormatChoice> lookupFormats;
  std::map<std::string, std::shared_ptr<const core::SourceText>> sources;
  std::vector<Diagnostic> inputWarnings;  // a conversion's, from inferring the structure; its run reports them

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::pair<const core::Format*, const core::Element*>, std::shared_ptr<const core::WritePlan>> plans_;
};

struct Lookup::State {
  std::shared_ptr<const Map::State> map;
  std::size_t index = 0;
  std::shared_ptr<const core::HeldLookup> held;
};

namespace core {

// "did you mean...?", or else a list of the names that there are.
std::string hintAmong(const std::string& name, const std::vector<std::string>& names, std::string_view plural);

// Throws a definition Error for a parameter that is unknown, or that is needed and not given.
void checkParameters(const Parameters& given, const std::vector<ParameterInfo>& declared, const std::string& file);
std::vector<ParameterInfo> parametersOf(const Program& program);

}  // namespace core
}  // namespace graft
