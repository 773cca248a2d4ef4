// Turns the tuples of graft._arguments into what Graft takes. Whatever calls back into Python goes through the task.
#pragma once

#include "graft/graft.h"
#include "task.h"

namespace graft::python {

std::vector<Input> inputsFrom(const py::list& sources, Task& task);
Output outputFrom(py::handle target, Task& task);
// The options that need no task.
RunOptions plainOptionsFrom(py::handle options);
RunOptions optionsFrom(py::handle options, Task& task);
std::vector<HostFunction> functionsFrom(const py::list& functions);

}  // namespace graft::python
