import Certify.Clauses
import Certify.Curves
import Certify.Regions
import Certify.Simple
