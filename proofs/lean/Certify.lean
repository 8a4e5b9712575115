import Certify.Bounds
import Certify.Clauses
import Certify.Covering
import Certify.Matroids
import Certify.Prices
import Certify.Symmetry
import Certify.Trees
import Certify.Vectors
