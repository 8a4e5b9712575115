; Lemma 5. Items outside X are in no tree, so S counts as its part in X.
(set-logic QF_LIA)
(declare-const inside Int)
(declare-const c Int)
(assert (>= inside 0))
(assert (>= c 0))
; Wide trees take any item, and narrow trees only those outside X. Trees of one kind are alike, so a
; matching is three counts: x items of X and y others in wide trees, and z others in narrow trees.
; Either some matching beats the value, or the greedy one is not a matching of that size.
(declare-const x Int)
(declare-const y Int)
(declare-const z Int)
(assert (>= x 0))
(assert (>= y 0))
(assert (>= z 0))
(define-fun greedy_z () Int (let ((?a 0) (?b 0)) (ite (<= ?a ?b) ?a ?b)))
(define-fun greedy_y () Int (let ((?a (- 0 greedy_z)) (?b c)) (ite (<= ?a ?b) ?a ?b)))
(define-fun greedy_x () Int (let ((?a inside) (?b (- c greedy_y))) (ite (<= ?a ?b) ?a ?b)))
(assert (or (and (and (<= x inside) (<= (+ y z) 0) (<= (+ x y) c) (<= z 0) (<= 0 x) (<= 0 y) (<= 0 z)) (> (+ x y z) (let ((?a c) (?b inside)) (ite (<= ?a ?b) ?a ?b)))) (not (and (and (<= greedy_x inside) (<= (+ greedy_y greedy_z) 0) (<= (+ greedy_x greedy_y) c) (<= greedy_z 0) (<= 0 greedy_x) (<= 0 greedy_y) (<= 0 greedy_z)) (= (+ greedy_x greedy_y greedy_z) (let ((?a c) (?b inside)) (ite (<= ?a ?b) ?a ?b)))))))
(check-sat)
