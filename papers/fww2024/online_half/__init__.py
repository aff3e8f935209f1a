"""Section 4: the (1+1) NA without bias on online Half. Theorems 4.1 and 4.2 share this package.

The NA has one gene, the angle of a neuron that calls a half circle positive. The problem Half
labels one fixed half circle positive. Online, each iteration adds a uniform point to the sample,
and the offspring is accepted if it misclassifies no more of the sample than its parent. The key
fact is that, on one side of the optimum, the mistakes grow with the distance whatever the points
are.

1. `distance`: the angle's distance ξ from its optimum, as printed and corrected.
2. `numbers`: all quantities of the proofs for one fixed sequence of points, to test prose steps.
3. `cases`: the resolutions and angles on which those steps are tested.
4. `points`: which moves the points accept, and which they block.
5. `walks`: when a random walk with a downward drift is last above its start.
"""
