#include "arguments.h"

#include <pybind11/stl.h>

#include "results.h"

namespace graft::python {
namespace {

std::string textOf(py::handle owner, const char* name) { return owner.attr(name).cast<std::string>(); }

Input::Reader readerFrom(py::handle read, Task& task) {
  return [read, &task](char* into, std::size_t size) {
    std::size_t count = 0;
    task.ask([&] {
      const py::object chunk = read(size);
      const auto bytes = chunk.cast<std::string_view>();
      if (bytes.size() > size) throw py::value_error("read() gave more bytes than it was asked for");
      count = bytes.copy(into, size);
    });
    return count;
  };
}

Input inputFrom(py::handle source, Task& task) {
  std::string name = textOf(source, "name");
  const py::handle content = task.keep(source.attr("content"));
  if (content.is_none()) return Input::files(std::move(name));
  if (py::isinstance<py::bytes>(content)) return Input::memory(content.cast<std::string_view>(), std::move(name));
  return Input::reader(readerFrom(content, task), std::move(name));
}

template <typename Event>
std::function<void(const Event&)> callbackFrom(py::object function, Task& task) {
  if (function.is_none()) return nullptr;
  return
      [call = task.keep(std::move(function)), &task](const Event& event) { task.ask([&] { call(toPython(event)); }); };
}

Scalar scalarFrom(const py::object& value) {
  if (value.is_none()) return {};
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::float_>(value)) return value.cast<double>();
  if (py::isinstance<py::int_>(value)) return value.cast<std::int64_t>();
  return value.cast<std::string>();
}

// Straight from the engine's threads: an errand for each value would be slow.
Scalar callHost(const py::object& function, const std::vector<Scalar>& arguments) {
  const py::gil_scoped_acquire acquired;
  try {
    return scalarFrom(function(arguments));
  } catch (py::error_already_set& error) {
    if (error.matches(PyExc_Exception)) {
      throw std::runtime_error(textOf(error.type(), "__name__") + ": " + std::string(py::str(error.value())));
    }
    error.restore();
    throw Error(Fault::Cancelled, Diagnostic{.message = "a host function was interrupted"});
  }
}

}  // namespace

std::vector<Input> inputsFrom(const py::list& sources, Task& task) {
  std::vector<Input> inputs;
  for (const py::handle source : sources) inputs.push_back(inputFrom(source, task).as(textOf(source, "format")));
  return inputs;
}

Output outputFrom(py::handle target, Task& task) {
  Output output{.name = textOf(target, "name"),
                .format = textOf(target, "format"),
                .branch = textOf(target, "branch"),
                .append = target.attr("append").cast<bool>(),
                .fields = target.attr("fields").cast<bool>()};
  const py::handle write = task.keep(target.attr("write"));
  if (write.is_none()) return output;
  output.kind = Output::Kind::Writer;
  output.write = [write, &task](std::string_view bytes) {
    task.ask([&] { write(py::bytes(bytes.data(), bytes.size())); });
  };
  return output;
}

RunOptions plainOptionsFrom(py::handle options) {
  return {.parameters = options.attr("parameters").cast<Parameters>(),
          .lookups = options.attr("lookups").cast<std::map<std::string, Lookup>>(),
          .validate = options.attr("validate").cast<bool>(),
          .settings = {.threads = options.attr("threads").cast<unsigned>(),
                       .memory = options.attr("memory").cast<std::size_t>()}};
}

RunOptions optionsFrom(py::handle options, Task& task) {
  RunOptions run = plainOptionsFrom(options);
  run.settings.cancel = task.cancelled();
  run.onReject = callbackFrom<Reject>(options.attr("on_reject"), task);
  run.onProgress = callbackFrom<Progress>(options.attr("on_progress"), task);
  if (const py::object rejects = options.attr("rejects"); !rejects.is_none()) run.rejects = outputFrom(rejects, task);
  if (const py::object part = options.attr("part"); !part.is_none()) {
    run.part = Part{part.attr("begin").cast<std::uint64_t>(), part.attr("end").cast<std::uint64_t>(),
                    part.attr("line").cast<std::uint32_t>(), textOf(part, "opening"), textOf(part, "closing")};
  }
  return run;
}

std::vector<HostFunction> functionsFrom(const py::list& functions) {
  std::vector<HostFunction> hosts;
  for (const py::handle function : functions) {
    HostFunction& host = hosts.emplace_back();
    host.name = textOf(function, "name");
    for (const py::handle type : function.attr("parameters")) {
      host.parameters.push_back(typeNamed(type.cast<std::string>()));
    }
    host.result = typeNamed(textOf(function, "result"));
    // The last copy of a map may go on any thread.
    const std::shared_ptr<py::object> call(new py::object(function.attr("call_with_scalars")), [](py::object* object) {
      const py::gil_scoped_acquire acquired;
      delete object;
    });
    host.call = [call](const std::vector<Scalar>& arguments) { return callHost(*call, arguments); };
  }
  return hosts;
}

}  // namespace graft::python
