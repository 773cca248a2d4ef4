// Turns what Graft gives into the classes of graft.results.
#pragma once

#include <pybind11/pybind11.h>

#include "graft/graft.h"

namespace graft::python {

namespace py = pybind11;

py::object toPython(const std::string& text);
py::object toPython(const Diagnostic& diagnostic);
py::object toPython(const Reject& reject);
py::object toPython(const Progress& progress);
py::object toPython(const Report& report);
py::object toPython(const StepReport& step);
py::object toPython(const JobReport& report);
py::object toPython(const Part& part);
py::object toPython(const Field& field);
py::object toPython(const ParameterInfo& parameter);
py::object pathToPython(const std::string& path);

template <typename Item>
py::object toPython(const std::vector<Item>& items) {
  py::list list;
  for (const Item& item : items) list.append(toPython(item));
  return list;
}

// A type by its name in a structure.
ValueType typeNamed(const std::string& name);

// Makes `error` Python's current exception.
void raise(const Error& error);

}  // namespace graft::python
