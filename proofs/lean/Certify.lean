import Certify.Bounds
import Certify.Clauses
import Certify.Covering
import Certify.Matroids
import Certify.Prices
import Certify.Shortcuts
import Certify.Trees
import Certify.Vectors
