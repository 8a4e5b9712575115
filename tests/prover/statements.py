"""Well-known statements."""

HAN = "sum(f(N - {i}) for i in N) >= (n - 1) * f(N)"
SHEARER = "sum(f(S) for S in subsets(N, 3)) >= comb(n - 1, 2) * f(N)"
TRIANGLE = "f(A | B) + f(B | C) + f(A | C) >= 2 * f(A | B | C)"
INGLETON = (
    "f({1,2}) + f({1,3}) + f({1,4}) + f({2,3}) + f({2,4})"
    " >= f({1}) + f({2}) + f({3,4}) + f({1,2,3}) + f({1,2,4})"
)
INGLETON_OF_SETS = "f(A|B) + f(A|C) + f(A|D) + f(B|C) + f(B|D) >= f(A) + f(B) + f(C|D) + f(A|B|C) + f(A|B|D)"
SQUARES = (
    "sum((f(N) - f(N-{i}) - f(N-{j}) + f(N-{i,j}))**2 for i in N for j in N if i != j) <= {factor} * f(N)**2"
)
