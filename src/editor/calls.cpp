#include "calls.h"

#include "json_forms.h"

namespace graft::editor {
namespace {

using nlohmann::json;

constexpr std::chrono::seconds kPreviewLimit{3};

// A file's name or a message may hold bytes that are not UTF-8.
std::string dumped(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

[[noreturn]] void refuse(std::string message) {
  throw Error(Fault::Definition, Diagnostic{.message = std::move(message)});
}

// Here nothing may be replaced, since the text will be saved again.
std::string exactly(const std::optional<std::string>& text, const std::string& path) {
  try {
    return json(text).dump();
  } catch (const json::type_error&) {
    refuse(path + " is not UTF-8 text");
  }
}

}  // namespace

std::string Calls::answer(const std::string& name, const std::string& body) {
  using namespace authoring;
  const json request = json::parse(body);
  const auto text = [&](const char* key) { return request.at(key).get<std::string>(); };

  if (name == "list") {
    const std::string& root = folder_.root();
    return dumped({{"folder", root.substr(root.rfind('/') + 1)}, {"files", folder_.list()}});
  }
  if (name == "read") return exactly(folder_.read(text("path")), text("path"));
  if (name == "save") {
    return dumped(folder_.save(text("path"), text("text"), request.at("expected").get<std::optional<std::string>>()));
  }
  if (name == "functions") return dumped(listFunctions());
  if (name == "import") return dumped(importFile(folder_, text("path"), text("root")));
  if (name == "startStructure") return dumped(startStructure(text("root"), text("format")));
  if (name == "stop") {
    runs_.cancel();
    return dumped({});
  }

  const Subject subject{folder_, text("path"), request.at("drafts")};
  if (name == "startMap") return dumped(startMap(subject, text("input"), text("output")));
  if (name == "describe") return dumped(describe(subject, request.at("open")));
  if (name == "declaration") return dumped(declarationOf(subject, text("element")));
  if (name == "edit") return dumped(applyEdit(subject, request.at("edit")));
  if (name == "complete")
    return dumped(complete(subject, request.at("spot").get<std::optional<Spot>>(), text("before")));
  if (name == "findSample") return dumped(findSample(subject));
  if (name == "readSample") return dumped(readSample(subject, text("sample"), request.at("record")));

  const auto trial = [&](const std::atomic<bool>* cancel) {
    Trial cancellable = request.at("trial");
    cancellable.cancel = cancel;
    return cancellable;
  };
  if (name == "preview") {
    return previews_.run(kPreviewLimit, [&](const std::atomic<bool>* cancel) {
      return dumped(preview(subject, trial(cancel), request.at("asTables")));
    });
  }
  if (name == "trace") {
    return traces_.run(kPreviewLimit, [&](const std::atomic<bool>* cancel) {
      return dumped(trace(subject, trial(cancel), request.at("spot"), request.at("record")));
    });
  }
  if (name == "run") {
    return runs_.run(
        {}, [&](const std::atomic<bool>* cancel) { return run(subject, trial(cancel), request.at("delivery")); });
  }
  refuse("there is no call " + name);
}

std::string Calls::run(const authoring::Subject& map, const authoring::Trial& trial,
                       const authoring::Delivery& delivery) {
  std::vector<authoring::Download> made;
  const authoring::Report report = authoring::runWhole(map, trial, delivery, made);
  const std::lock_guard lock(mutex_);
  if (!*trial.cancel) downloads_.clear();
  json offers = json::array();
  for (authoring::Download& download : made) {
    const std::string address = "download/" + std::to_string(++downloadCount_);
    offers.push_back({{"name", download.name}, {"size", download.size}, {"address", address}});
    downloads_[address] = std::move(download);
  }
  return dumped({{"report", report}, {"downloads", offers}});
}

std::optional<authoring::Download> Calls::download(const std::string& address) {
  const std::lock_guard lock(mutex_);
  const auto found = downloads_.find(address);
  return found == downloads_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace graft::editor
