"""Section 4: the gaps between t uniform points on the circle.

A *gap* is the arc between two neighbouring points. Online, the algorithm sees one more point in
each iteration, and cannot tell apart two neurons whose edges lie in the same gap. So the printed
proofs of Theorems 4.1 and 4.2 first bound the largest gap. One gap is at least a with the chance
(1 − a/2π)^(t − 1). A union bound over the t gaps then shows that the largest is O(log t / t).

1. `numbers`: these laws in exact numbers and on samples, for the checks.
2. `symbols`: the chances and means that the statements speak of.
3. `one_gap`: the mean of a gap and its law, as printed and corrected.
4. `largest_gap`: when a long gap is unlikely.
"""
