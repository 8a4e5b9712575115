import Certify.Clauses
import Certify.Regions
