"""The algorithms in plain numpy, written from their definitions in docs/reference/model.md.

Nothing here calls the simulator, the solver or the kernel. Of a `Setting`, only the options are
read. Every iteration is carried out, and online every point is classified anew.

1. `landscape`: the genes, their loss and the target. `sphere` has the loss in three dimensions.
2. `steps`: the laws of step lengths, and draws from them.
3. `chain`: the transition matrix at a small r, with its hitting times.
4. `algorithm`: runs of the (1+1) algorithm at any r, many of them side by side.
5. `sampling`: the same with selection on random points, online and in rounds.
6. `variants`: the outlook's other mutations and processes.
"""
