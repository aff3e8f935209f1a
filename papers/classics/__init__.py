"""Known results on the (1+1) EA. They test the engines against numbers that others found.

- `bit_strings`: OneMax, LeadingOnes and Jump, by exact times.
- `multi_valued`: OneMax with r values at each position, by simulation.
"""

CITATION = (
    "The sources: H.-K. Hwang, A. Panholzer, N. Rolin, T.-H. Tsai and W.-M. Chen, Probabilistic "
    "Analysis of the (1+1)-Evolutionary Algorithm, Evolutionary Computation 26 (2018), 299–345. "
    "S. Böttcher, B. Doerr and F. Neumann, Optimal Fixed and Adaptive Mutation Rates for the "
    "LeadingOnes Problem, PPSN 2010, 1–10. S. Droste, T. Jansen and I. Wegener, On the Analysis of "
    "the (1+1) Evolutionary Algorithm, Theoretical Computer Science 276 (2002), 51–81. B. Doerr, "
    "C. Doerr and T. Kötzing, Static and Self-Adjusting Mutation Strengths for Multi-valued "
    "Decision Variables, Algorithmica 80 (2018), 1732–1768."
)
