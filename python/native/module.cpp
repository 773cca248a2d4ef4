// graft._native, which graft/_native.pyi describes. The package's public face is written in Python.
#include <pybind11/stl.h>

#include "arguments.h"
#include "graft/tools.h"
#include "results.h"

namespace graft::python {
namespace {

py::object toPython(const Lookup& lookup) { return py::cast(lookup); }
using python::toPython;

template <typename Work>
void start(Task& task, Work work) {
  task.start([work = std::move(work)]() -> Task::Result { return [made = work()] { return toPython(made); }; });
}

void startRun(const Map& map, Task& task, const py::list& sources, const py::list& targets, py::handle options) {
  std::vector<Output> outputs;
  for (const py::handle target : targets) outputs.push_back(outputFrom(target, task));
  start(task, [map, inputs = inputsFrom(sources, task), outputs, run = optionsFrom(options, task)] {
    return map.run(inputs, outputs, run);
  });
}

void startLookup(const Map& map, Task& task, const std::string& name, const py::list& sources, py::handle options) {
  start(task, [map, name, inputs = inputsFrom(sources, task), settings = optionsFrom(options, task).settings] {
    return map.loadLookup(name, inputs, settings);
  });
}

void startSplit(const Map& map, Task& task, const py::list& sources, std::uint64_t partBytes) {
  start(task, [map, input = inputsFrom(sources, task).at(0), partBytes] { return map.split(input, partBytes); });
}

void startConvert(Task& task, const py::list& sources, py::handle target, const std::string& structure, bool types,
                  const std::string& loop, py::handle options) {
  start(task, [inputs = inputsFrom(sources, task), output = outputFrom(target, task),
               how = ConvertOptions{structure, types, loop, optionsFrom(options, task)}] {
    return convert(inputs, output, how);
  });
}

void startValidate(Task& task, const std::string& structure, const py::list& sources, py::object onViolation) {
  start(task, [&task, structure, inputs = inputsFrom(sources, task), call = task.keep(std::move(onViolation))] {
    const auto pass = [&](const Diagnostic& violation) { task.ask([&] { call(toPython(violation)); }); };
    return Report{.read = validate(structure, inputs, pass, {.cancel = task.cancelled()})};
  });
}

void startJob(const Job& job, Task& task, py::handle options) {
  start(task, [job, run = optionsFrom(options, task)] {
    return job.run({.parameters = run.parameters, .settings = run.settings});
  });
}

// On the caller's thread, since a small message takes less time than starting another.
py::bytes transform(const Map& map, std::string_view document, std::string branch, std::string format,
                    py::handle options) {
  const RunOptions run = options.is_none() ? RunOptions() : plainOptionsFrom(options);
  std::string result;
  {
    const py::gil_scoped_release released;
    map.run({Input::memory(document)}, {Output::memory(result).of(std::move(branch)).as(std::move(format))}, run);
  }
  return result;
}

py::dict lookupsOf(const Map& map) {
  py::dict files;
  for (const LookupInfo& lookup : map.lookups()) {
    files[toPython(lookup.name)] = lookup.defaultFile ? pathToPython(*lookup.defaultFile) : py::none();
  }
  return files;
}

py::tuple definitionsOf(const Map& map) {
  const Definitions definitions = map.definitions();
  py::dict texts;
  for (const auto& [path, text] : definitions.texts) texts[pathToPython(path)] = toPython(text);
  return py::make_tuple(pathToPython(definitions.map), texts);
}

py::list filesOf(const std::string& pattern) {
  py::list paths;
  for (const std::string& path : listFiles(pattern)) paths.append(pathToPython(path));
  return paths;
}

void defineMap(py::module_& module) {
  const py::class_<Lookup> lookup(module, "Lookup", "A lookup in memory, from Map.load_lookup.");
  py::class_<Map>(module, "Map")
      .def(py::init([](const std::string& path, const py::list& functions) {
        return Map::fromFile(path, functionsFrom(functions));
      }))
      .def(py::init([](const std::string& path, const std::map<std::string, std::string>& texts,
                       const py::list& functions) { return Map::fromTexts({path, texts}, functionsFrom(functions)); }))
      .def("start_run", startRun)
      .def("start_lookup", startLookup)
      .def("start_split", startSplit)
      .def("transform", transform)
      .def("explain", &Map::explain)
      .def("branches", &Map::branches)
      .def("output_format", &Map::outputFormat)
      .def("needs_whole_input", &Map::needsWholeInput)
      .def("lookups", lookupsOf)
      .def("definitions", definitionsOf)
      .def("warnings", [](const Map& map) { return toPython(map.warnings()); })
      .def("parameters", [](const Map& map) { return toPython(map.parameters()); })
      .def("shape", [](const Map& map, const std::string& branch) { return toPython(map.shape(branch)); });
}

void define(py::module_& module) {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      raise(error);
    }
  });
  py::class_<Task>(module, "Task")
      .def(py::init())
      .def("step", &Task::step)
      .def("result", &Task::result)
      .def("close", &Task::close);
  defineMap(module);
  py::class_<Job>(module, "Job")
      .def(py::init([](const std::string& path, const py::list& functions) {
        return Job::fromFile(path, functionsFrom(functions));
      }))
      .def("start", startJob)
      .def("warnings", [](const Job& job) { return toPython(job.warnings()); })
      .def("parameters", [](const Job& job) { return toPython(job.parameters()); });
  module.def("start_convert", startConvert);
  module.def("start_validate", startValidate);
  module.def("list_files", filesOf);
  module.def("version", version);
}

}  // namespace
}  // namespace graft::python

PYBIND11_MODULE(_native, module) { graft::python::define(module); }
