import Certify.Clauses
import Certify.Closure
import Certify.Farkas
