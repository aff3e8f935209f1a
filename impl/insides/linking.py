"""A numba pipeline for functions that only compiled code calls.

numba optimises every function and makes machine code of it, together with all that it calls. So the
innermost of five nested helpers goes through LLVM five times, and only the last result is run. Here
a helper stays LLVM's text until the function that Python calls links it in.
"""

from typing import Any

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


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    _final_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        """Make machine code of the shared variables alone."""
        whole = self._final_module
        lines = [str(self._codegen._create_empty_module(self.name))]
        for variable in whole.global_variables:
            if variable.linkage == binding.Linkage.common:
                lines.append(str(variable))
        self._final_module = binding.parse_assembly("\n".join(lines))
        super()._finalize_final_module()
        self._final_module = whole


class Pipeline(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
