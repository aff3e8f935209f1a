"""A numba pipeline for helpers: functions that only compiled code calls.

numba optimises every function and makes machine code of it, together with all that it calls. So the
innermost of five nested helpers goes through LLVM five times, and only the last result is run. Here
a helper stays LLVM's text until the function that Python calls links it in.
"""

from types import FunctionType

from llvmlite import binding
from numba.core import codegen, compiler

from neurodrift.impl.insides import require_members

require_members(
    codegen.JITCodeLibrary,
    "_optimize_functions",
    "_optimize_final_module",
    "_finalize_final_module",
)
require_members(compiler.Compiler, "compile_extra", "define_pipelines")


class _UnoptimisedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A helper's LLVM code, which is kept for linking, and is neither optimised nor run."""

    _final_module: binding.ModuleRef

    def _optimize_functions(self, module: binding.ModuleRef) -> None:
        """Only set the module's data layout, which is all of numba's method that linking needs."""
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Do nothing, and so leave the optimising to the function that links the helper in."""

    def _finalize_final_module(self) -> None:
        """Make machine code of the shared variables alone, and keep the whole module for later.

        Those are the globals with LLVM's "common" linkage, of which all modules use one copy.
        """
        whole_module = self._final_module
        lines = [str(self._codegen._create_empty_module(self.name))]
        for variable in whole_module.global_variables:
            if variable.linkage == binding.Linkage.common:
                lines.append(str(variable))
        self._final_module = binding.parse_assembly("\n".join(lines))
        super()._finalize_final_module()
        self._final_module = whole_module


class Pipeline(compiler.Compiler):  # type: ignore[misc]
    """The `pipeline_class` for `numba.njit` of a helper. Python cannot call the result."""

    def compile_extra(self, function: FunctionType) -> compiler.CompileResult:
        """Compile the function as numba does, but into a library that is not optimised."""
        target_codegen = self.state.targetctx.codegen()
        self.state.library = _UnoptimisedLibrary(target_codegen, function.__qualname__)
        return super().compile_extra(function)
