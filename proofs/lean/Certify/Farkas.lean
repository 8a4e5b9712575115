import Certify.Conditions
/-! # The checker of Farkas proofs, on sparse linear forms -/
namespace Certify
variable {n : Nat} {f : Nat → Rat}

/-- The inequality `0 ≤ constant + Σ c * f S`. -/
structure Linear where
  constant : Rat
  terms : List (Rat × Nat)

def Linear.slack (l : Linear) (f : Nat → Rat) : Rat := l.constant + combination f l.terms

def scaled (m : Rat) (terms : List (Rat × Nat)) : List (Rat × Nat) := terms.map fun t => (m * t.1, t.2)

theorem combination_scaled (m : Rat) (terms) : combination f (scaled m terms) = m * combination f terms := by
  induction terms <;> simp only [scaled, List.map, combination] at * <;> grind

theorem combination_append (a b) : combination f (a ++ b) = combination f a + combination f b := by
  induction a <;> simp only [List.nil_append, List.cons_append, combination] <;> grind

/-- `Σ f (x ⊕ i) - f x` over the items `i` of `D`. -/
def flips (x D : Nat) : Nat → List (Rat × Nat)
  | 0 => []
  | i + 1 => bif D.testBit i then (1, x ^^^ 2 ^ i) :: (-1, x) :: flips x D i else flips x D i

/-- A linear inequality that the condition implies. For the two that are not linear, it is `0 ≤ 0`. -/
def Condition.linear (n : Nat) : Condition → Linear
  | normalised => ⟨0, [(1, 0)]⟩
  | nonnegative S => ⟨0, [(1, S)]⟩
  | monotone A B => ⟨0, [(1, A ||| B), (-1, A)]⟩
  | submodular A B => ⟨0, [(1, A), (1, B), (-1, A ||| B), (-1, A &&& B)]⟩
  | supermodular A B => ⟨0, [(-1, A), (-1, B), (1, A ||| B), (1, A &&& B)]⟩
  | subadditive A B => ⟨0, [(1, A), (1, B), (-1, A ||| B)]⟩
  | selfBounding a x D => ⟨0, (a, x) :: flips x D n⟩
  | atMostSize S => ⟨weight n (fun _ => 1) S, [(-1, S)]⟩
  | cover S parts => ⟨0, (-1, S) :: parts⟩
  | triple .. | whole _ => ⟨0, []⟩

theorem Condition.Met.slack {c : Condition} (met : c.Met n f) : 0 ≤ (c.linear n).slack f := by
  have flipped : ∀ x D k, combination f (flips x D k) = -weight k (fun i => f x - f (x ^^^ 2 ^ i)) D := by
    clear met
    intro x D k
    induction k with
    | zero => rfl
    | succ k ih => cases h : D.testBit k <;> simp [flips, h, combination, ih, weight, sum] <;> grind
  cases c <;> simp only [Met, linear, Linear.slack, combination, flipped] at met ⊢ <;> clear flipped <;> grind

/-- Scatters the sets, so that splitting a list at one of them halves it whatever their order. -/
def scatter (S : Nat) : Nat := (S % 2305843009213693921 + 1) ^ 3 * 1181783497276652981 % 2305843009213693951

/-- `List.filter`, in the form that the kernel runs fastest. -/
noncomputable def keep (test : Rat × Nat → Bool) (terms : List (Rat × Nat)) : List (Rat × Nat) :=
  terms.rec [] fun t _ rest => (test t).rec rest (t :: rest)

theorem keep_eq (test terms) : keep test terms = terms.filter test := by
  induction terms with
  | nil => rfl
  | cons t rest ih => cases h : test t <;> simp [← ih, keep, h]

/-- Whether the coefficients of each set add up to 0. `depth` only bounds the recursion. -/
noncomputable def cancels : (depth : Nat) → List (Rat × Nat) → Bool
  | _, [] => true
  | 0, _ => false
  | depth + 1, terms@((_, S) :: _) =>
    let low := keep (fun t => Nat.ble (scatter t.2) (scatter S)) terms
    combination (fun _ => 1) (keep (fun t => Nat.beq t.2 S) low) = 0
      && cancels depth (keep (fun t => !Nat.beq t.2 S) low)
      && cancels depth (keep (fun t => !Nat.ble (scatter t.2) (scatter S)) terms)

theorem cancels_sound {depth : Nat} {terms} (ok : cancels depth terms = true) : combination f terms = 0 := by
  have split : ∀ (p : Rat × Nat → Bool) (l : List _),
      combination f l = combination f (l.filter p) + combination f (l.filter fun t => !p t) := by
    clear ok
    intro p l
    induction l with
    | nil => simp [combination, Rat.add_zero]
    | cons t l ih => cases h : p t <;> simp [h, combination, ih] <;> grind
  have same : ∀ S (l : List (Rat × Nat)), combination f (l.filter fun t => Nat.beq t.2 S) =
      combination (fun _ => 1) (l.filter fun t => Nat.beq t.2 S) * f S := by
    clear ok split
    intro S l
    induction l with
    | nil => simp [combination]
    | cons t l ih =>
      cases h : Nat.beq t.2 S
      · simpa [List.filter, h] using ih
      · simp only [List.filter, h, combination, ih]
        rw [Nat.eq_of_beq_eq_true h]; grind
  induction depth generalizing terms with
  | zero => cases terms <;> first | rfl | contradiction
  | succ depth ih =>
    rcases terms with _ | ⟨⟨c, S⟩, rest⟩
    · rfl
    · simp only [cancels, keep_eq, Bool.and_eq_true, decide_eq_true_eq] at ok
      rw [split (fun t => Nat.ble (scatter t.2) (scatter S)), ih ok.2,
        split (fun t => Nat.beq t.2 S) (List.filter ..), same, ok.1.1, ih ok.1.2]
      simp [Rat.add_zero]

/-- The sum of the steps, each a multiplier and a condition. -/
def total (n : Nat) : List (Rat × Condition) → Linear
  | [] => ⟨0, []⟩
  | (m, c) :: rest =>
    ⟨m * (c.linear n).constant + (total n rest).constant, scaled m (c.linear n).terms ++ (total n rest).terms⟩

/-- Only the equation `f 0 = 0` may have a negative multiplier. -/
def allowed (n : Nat) (classes : List Class) (step : Rat × Condition) : Bool :=
  classes.any (·.demands step.2) && step.2.Valid n && (0 ≤ step.1 || step.2 matches .normalised)

def Class.all (n : Nat) (f : Nat → Rat) : List Class → Prop
  | [] => True
  | C :: rest => C.Has n f ∧ all n f rest

theorem Class.all_iff {classes : List Class} : Class.all n f classes ↔ ∀ C ∈ classes, C.Has n f := by
  induction classes <;> simp [all, *]

/-- The inclusions between the classes. -/
def Class.inside (C : Class) : Class → Bool
  | monotone => C.isXOS || (C matches monotone | valuation)
  | valuation => C.isXOS || (C matches valuation)
  | submodular => (C matches submodular | polymatroid | grossSubstitutes | matroidRank)
  | supermodular => (C matches supermodular)
  | polymatroid => (C matches polymatroid | matroidRank)
  | lienYan => (C matches lienYan | grossSubstitutes | matroidRank)
  | grossSubstitutes => (C matches grossSubstitutes | matroidRank)
  | xos => C.isXOS
  | subadditive => C.isXOS || (C matches subadditive)
  | selfBounding a => C.demands (.selfBounding a 0 0)
  | matroidRank => (C matches matroidRank)

theorem Class.Has.larger {C D : Class} (h : C.Has n f) (ok : C.inside D = true) : D.Has n f := by
  cases D
  case monotone => exact fun A hA B hB => h.meets (c := .monotone A B) (by cases C <;> trivial) ⟨hA, hB⟩
  case submodular => exact fun A hA B hB => h.meets (c := .submodular A B) (by cases C <;> trivial) ⟨hA, hB⟩
  case subadditive => exact fun A hA B hB => h.meets (c := .subadditive A B) (by cases C <;> trivial) ⟨hA, hB⟩
  case xos => exact h.toXOS ok
  case valuation => cases C <;> first | contradiction | exact h | exact (h.toXOS rfl).valuation
  case polymatroid => cases C <;> first | contradiction | exact h | exact h.1
  case lienYan => cases C <;> first | contradiction | exact h | exact h.2 | exact MatroidRank.lienYan h
  case grossSubstitutes => cases C <;> first | contradiction | exact h | exact MatroidRank.grossSubstitutes h
  case selfBounding a =>
    simp only [inside, demands, Bool.or_eq_true, Bool.and_eq_true] at ok
    rcases ok with ⟨xos, large⟩ | own
    · exact (h.toXOS xos).selfBounding (of_decide_eq_true large)
    · cases C <;> try contradiction
      cases of_decide_eq_true own
      exact h
  all_goals cases C <;> first | contradiction | exact h

theorem Class.all.larger {given : List Class} (h : Class.all n f given) (wanted : List Class)
    (ok : wanted.all (fun D => given.any (·.inside D)) = true) : Class.all n f wanted :=
  all_iff.2 fun D mem =>
    have ⟨C, known, inside⟩ := List.any_eq_true.1 (List.all_eq_true.1 ok D mem)
    (all_iff.1 h C known).larger inside

/-- If the steps add up to the goal, with no larger a constant, the goal holds throughout the classes. -/
theorem farkas (n : Nat) (classes : List Class) (goal : Linear) (steps : List (Rat × Condition))
    (ok : steps.all (allowed n classes) = true ∧ (total n steps).constant ≤ goal.constant ∧
      cancels 200 (scaled (-1) goal.terms ++ (total n steps).terms) = true)
    (f : Nat → Rat) (member : Class.all n f classes) : 0 ≤ goal.constant + combination f goal.terms := by
  obtain ⟨each, constant, cancel⟩ := ok
  have rest := cancels_sound (f := f) cancel
  rw [combination_append, combination_scaled] at rest
  have has := Class.all_iff.1 member
  suffices 0 ≤ (total n steps).slack f by clear each cancel has; simp only [Linear.slack] at this; grind
  clear constant cancel rest
  induction steps with
  | nil => simp [total, Linear.slack, combination, Rat.add_zero]
  | cons step more ih =>
    obtain ⟨m, c⟩ := step
    rw [List.all_cons, Bool.and_eq_true] at each
    replace ih := ih each.2
    replace each := each.1
    simp only [allowed, Bool.and_eq_true, Bool.or_eq_true, List.any_eq_true, decide_eq_true_eq] at each
    obtain ⟨⟨⟨C, mem, asked⟩, valid⟩, sign⟩ := each
    have met := (has C mem).meets asked valid
    have : 0 ≤ m * (c.linear n).slack f := by
      rcases sign with pos | equation
      · exact Rat.mul_nonneg pos met.slack
      · cases c <;> try contradiction
        simp [Condition.linear, Linear.slack, combination, show f 0 = 0 from met, Rat.add_zero]
    simp only [total, Linear.slack, combination_append, combination_scaled] at *
    clear has sign asked mem; grind

end Certify
