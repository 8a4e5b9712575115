import Certify.Clauses
import Certify.Curves
import Certify.Minors
import Certify.Regions
