#include "api/definition_files.h"
#include "api/inputs.h"

namespace graft {

std::uint64_t validate(const std::string& structure, const std::vector<Input>& inputs,
                       const std::function<void(const Diagnostic&)>& onViolation, const Settings& settings) {
  core::Library library;
  const auto loaded = core::requireStructure(library, structure);
  const core::FormatChoice formats(loaded->format);
  return core::validateInputs(*loaded, core::withFormats(core::openInputs(inputs), formats),
                              core::engineSettings(settings), onViolation);
}

}  // namespace graft
