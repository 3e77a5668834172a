#include "bindings.hpp"
#include "glassforge/core/error.hpp"
#include "glassforge/core/version.hpp"

namespace glassforge::python {
namespace {

template <typename Thrown>
nb::handle bind_error(nb::module_& module, const char* name, const char* doc, nb::handle bases) {
  const std::string full_name = std::string("glassforge.") + name;
  const nb::handle type = PyErr_NewExceptionWithDoc(full_name.c_str(), doc, bases.ptr(), nullptr);
  module.attr(name) = type;
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Thrown& error) {
          PyErr_SetObject(static_cast<PyObject*>(raised), to_str(error.what()).ptr());
        }
      },
      type.ptr());
  return type;
}

}  // namespace

NB_MODULE(_core, module) {
  module.attr("version") = to_str(version());
  const nb::handle error =
      bind_error<Error>(module, "Error", "Anything that glassforge could not do.", PyExc_Exception);
  bind_error<InputError>(module, "InputError", "Bad input; the message names the cause.",
                         nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  bind_atoms(module);
  bind_commands(module);
}

}  // namespace glassforge::python
