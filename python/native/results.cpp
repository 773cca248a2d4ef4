#include "results.h"

#include <pybind11/stl.h>

#include <array>

namespace graft::python {
namespace {

// In the order of ValueType.
constexpr std::array kTypeNames = {"container", "any",     "string", "int32", "int64",   "decimal",
                                   "double",    "boolean", "date",   "time",  "datetime"};

const char* nameOf(ValueType type) { return kTypeNames.at(static_cast<std::size_t>(type)); }

py::object resultClass(const char* name) { return py::module_::import("graft.results").attr(name); }

py::object owned(PyObject* object) {
  if (object == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(object);
}

py::object placeToPython(const Place& place) {
  return resultClass("Place")(pathToPython(place.file), place.line, place.column, toPython(place.cell));
}

}  // namespace

// A broken record need not be UTF-8.
py::object toPython(const std::string& text) {
  return owned(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

py::object pathToPython(const std::string& path) { return owned(PyUnicode_DecodeFSDefault(path.c_str())); }

py::object toPython(const Diagnostic& diagnostic) {
  return resultClass("Diagnostic")(
      placeToPython(diagnostic.place), toPython(diagnostic.message), toPython(diagnostic.hint),
      toPython(diagnostic.path), diagnostic.value ? toPython(*diagnostic.value) : py::none(),
      toPython(diagnostic.target), placeToPython(diagnostic.statement), toPython(toString(diagnostic)));
}

py::object toPython(const Reject& reject) {
  return resultClass("Reject")(toPython(reject.error), toPython(reject.record));
}

py::object toPython(const Progress& progress) {
  return resultClass("Progress")(progress.records, progress.bytes, progress.totalBytes);
}

py::object toPython(const Report& report) {
  py::dict written;
  for (const auto& [branch, count] : report.written) written[toPython(branch)] = count;
  return resultClass("Report")(report.read, report.rejected, written, toPython(report.warnings), report.seconds);
}

py::object toPython(const StepReport& step) {
  return resultClass("StepReport")(placeToPython(step.place), toPython(step.step), step.times, toPython(step.totals));
}

py::object toPython(const JobReport& report) {
  return resultClass("JobReport")(toPython(report.steps), report.seconds);
}

py::object toPython(const Part& part) {
  return resultClass("Part")(part.begin, part.end, part.line, py::bytes(part.opening), py::bytes(part.closing));
}

py::object toPython(const Field& field) {
  return resultClass("Field")(field.name, nameOf(field.type), field.scale, field.optional, field.nullable,
                              field.repeats, field.list, toPython(field.children));
}

py::object toPython(const ParameterInfo& parameter) {
  return resultClass("Parameter")(parameter.name, nameOf(parameter.type), parameter.required);
}

ValueType typeNamed(const std::string& name) {
  for (std::size_t i = 0; i < kTypeNames.size(); ++i) {
    if (name == kTypeNames[i]) return static_cast<ValueType>(i);
  }
  throw py::value_error("there is no type `" + name + "`");
}

void raise(const Error& error) {
  if (error.fault == Fault::Cancelled) {
    // A host function was interrupted. Its own exception is still there if it ran on this thread.
    if (PyErr_Occurred() == nullptr) PyErr_SetNone(PyExc_KeyboardInterrupt);
    return;
  }
  constexpr std::array kClasses = {"DataError", "DefinitionError", "FileError"};
  const py::object kind = resultClass(kClasses.at(static_cast<std::size_t>(error.fault) - 1));
  PyErr_SetObject(kind.ptr(), kind(toPython(error.diagnostics)).ptr());
}

}  // namespace graft::python
