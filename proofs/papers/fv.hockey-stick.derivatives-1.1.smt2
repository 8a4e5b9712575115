; The first and second derivatives of k·hs_k, with u other items present.
(set-logic QF_LIRA)
(declare-const k Int)
(declare-const u Int)
(assert (>= (to_real u) 0.0))
(assert (< (to_real u) (to_real k)))
(assert (not (and (= (- (let ((?a (to_real k)) (?b (+ (* 2.0 (to_real u)) 2.0))) (ite (<= ?a ?b) ?a ?b)) (let ((?a (to_real k)) (?b (* 2.0 (to_real u)))) (ite (<= ?a ?b) ?a ?b))) (let ((?a 2.0) (?b (let ((?a 0.0) (?b (+ (to_real k) (* (- 2.0) (to_real u))))) (ite (>= ?a ?b) ?a ?b)))) (ite (<= ?a ?b) ?a ?b))) (= (+ (let ((?a (to_real k)) (?b (* 2.0 (to_real u)))) (ite (<= ?a ?b) ?a ?b)) (* (- 2.0) (let ((?a (to_real k)) (?b (+ (* 2.0 (to_real u)) 2.0))) (ite (<= ?a ?b) ?a ?b))) (let ((?a (to_real k)) (?b (+ (* 2.0 (to_real u)) 4.0))) (ite (<= ?a ?b) ?a ?b))) (ite (= (+ (to_real k) (* (- 2.0) (to_real u))) 2.0) (- 2.0) (ite (or (= (+ (to_real k) (* (- 2.0) (to_real u))) 1.0) (= (+ (to_real k) (* (- 2.0) (to_real u))) 3.0)) (- 1.0) 0.0))) (= (+ (- (let ((?a (to_real k)) (?b (+ (* 2.0 (to_real u)) 2.0))) (ite (<= ?a ?b) ?a ?b)) (let ((?a (to_real k)) (?b (* 2.0 (to_real u)))) (ite (<= ?a ?b) ?a ?b))) (let ((?a 2.0) (?b (let ((?a 0.0) (?b (- 2.0 (+ (to_real k) (* (- 2.0) (to_real u)))))) (ite (>= ?a ?b) ?a ?b)))) (ite (<= ?a ?b) ?a ?b))) 2.0))))
(check-sat)
