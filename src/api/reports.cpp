#include "api/reports.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace graft {
namespace {

using Json = nlohmann::ordered_json;

// A file's name, or a broken record, need not be UTF-8.
std::string textOf(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

double roundedSeconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

Json describe(const Diagnostic& diagnostic) {
  Json json;
  json["file"] = diagnostic.place.file;
  json["line"] = diagnostic.place.line;
  if (!diagnostic.place.cell.empty()) json["cell"] = diagnostic.place.cell;
  json["path"] = diagnostic.path;
  json["value"] = diagnostic.value ? Json(*diagnostic.value) : Json();
  json["message"] = diagnostic.message;
  return json;
}

void addCounts(Json& json, const Report& report) {
  json["read"] = report.read;
  Json& written = json["written"] = Json::object();
  for (const auto& [branch, count] : report.written) written[branch] = count;
  json["rejected"] = report.rejected;
  Json& warnings = json["warnings"] = Json::array();
  for (const Diagnostic& warning : report.warnings) warnings.push_back(describe(warning));
  json["seconds"] = roundedSeconds(report.seconds);
}

}  // namespace

std::string toJson(const Report& report) {
  Json json;
  addCounts(json, report);
  return textOf(json, 2);
}

std::string toJson(const JobReport& report) {
  Json json;
  Json& steps = json["steps"] = Json::array();
  for (const StepReport& step : report.steps) {
    Json& entry = steps.emplace_back();
    entry["step"] = step.step;
    entry["file"] = step.place.file;
    entry["line"] = step.place.line;
    entry["times"] = step.times;
    addCounts(entry, step.totals);
  }
  json["seconds"] = roundedSeconds(report.seconds);
  return textOf(json, 2);
}

std::string core::rejectLine(const Diagnostic& error, const std::string& record) {
  Json json = describe(error);
  json["record"] = record;
  return textOf(json, -1);
}

}  // namespace graft
