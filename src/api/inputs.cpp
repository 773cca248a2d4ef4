#include "api/inputs.h"

#include <filesystem>

#include "diagnostics/fail.h"
#include "io/paths.h"

namespace graft::core {
namespace {

class ReaderSource : public Source {
 public:
  explicit ReaderSource(const graft::Input::Reader& read) : read_(read) {}
  std::size_t read(char* into, std::size_t size) override { return read_(into, size); }

 private:
  const graft::Input::Reader& read_;
};

}  // namespace

void refuseOutputsAmong(const std::vector<std::string>& files, const std::string& pattern,
                        std::span<const Output> outputs) {
  std::error_code missing;
  for (const Output& output : outputs) {
    if (output.kind != Output::Kind::File || !std::filesystem::is_regular_file(output.name, missing)) continue;
    for (const std::string& file : files) {
      if (file == pattern || !std::filesystem::equivalent(file, output.name, missing)) continue;
      failUsage("the output " + output.name + " is one of the files in " + pattern + ", so it would be read too",
                "write it elsewhere; to read it as well, name each input");
    }
  }
}

std::vector<OpenedInput> openInputs(const std::vector<graft::Input>& inputs, std::span<const Output> outputs) {
  if (inputs.empty()) failUsage("there is no input");
  std::vector<OpenedInput> opened;
  for (const graft::Input& input : inputs) {
    switch (input.kind) {
      case graft::Input::Kind::Files: {
        const std::vector<std::string> files = inputFiles(input.name);
        refuseOutputsAmong(files, input.name, outputs);
        for (const std::string& path : files) opened.push_back({fileInput(path), input.format});
        break;
      }
      case graft::Input::Kind::File:
        opened.push_back({fileInput(input.name), input.format});
        break;
      case graft::Input::Kind::Memory:
        opened.push_back({memoryInput(input.name, input.bytes), input.format});
        break;
      case graft::Input::Kind::Reader:
        opened.push_back({pipeInput(input.name, std::make_unique<ReaderSource>(input.read)), input.format});
        break;
    }
  }
  return opened;
}

std::vector<FormattedInput> withFormats(const std::vector<OpenedInput>& inputs, const FormatChoice& formats) {
  std::vector<FormattedInput> formatted;
  formatted.reserve(inputs.size());
  for (const OpenedInput& opened : inputs) {
    formatted.push_back({opened.input, formats.chooseFor(opened.format, *opened.input)});
  }
  return formatted;
}

RunSettings engineSettings(const Settings& settings) {
  RunSettings engine{.threads = settings.threads, .memory = settings.memory, .cancel = settings.cancel};
  if (settings.batchBytes != 0) engine.batchBytes = settings.batchBytes;
  return engine;
}

}  // namespace graft::core
