import Certify.Inclusions
/-! # What each class demands of a function, and the checker of violations -/
namespace Certify

/-- One instance of a defining inequality. -/
inductive Condition
  | normalised
  | nonnegative (S : Nat)
  | monotone (A B : Nat)
  | submodular (A B : Nat)
  | supermodular (A B : Nat)
  | subadditive (A B : Nat)
  | triple (S a b c : Nat)
  | selfBounding (a : Rat) (x D : Nat)
  | atMostSize (S : Nat)
  | whole (S : Nat)
  | cover (S : Nat) (parts : List (Rat × Nat))

def Condition.Met (n : Nat) (f : Nat → Rat) : Condition → Prop
  | normalised => f 0 = 0
  | nonnegative S => 0 ≤ f S
  | monotone A B => f A ≤ f (A ||| B)
  | submodular A B => f (A ||| B) + f (A &&& B) ≤ f A + f B
  | supermodular A B => f A + f B ≤ f (A ||| B) + f (A &&& B)
  | subadditive A B => f (A ||| B) ≤ f A + f B
  | triple S a b c => f (S ||| 2 ^ a ||| 2 ^ b) + f (S ||| 2 ^ c) ≤
      max (f (S ||| 2 ^ a ||| 2 ^ c) + f (S ||| 2 ^ b)) (f (S ||| 2 ^ b ||| 2 ^ c) + f (S ||| 2 ^ a))
  | selfBounding a x D => weight n (fun i => f x - f (x ^^^ 2 ^ i)) D ≤ a * f x
  | atMostSize S => f S ≤ weight n (fun _ => 1) S
  | whole S => (f S).den = 1
  | cover S parts => f S ≤ combination f parts

instance (n f) (c : Condition) : Decidable (c.Met n f) := by
  cases c <;> unfold Condition.Met <;> infer_instance

/-- Its sets and items lie among the first `n`, and its side conditions hold. -/
def Condition.Valid (n : Nat) : Condition → Prop
  | normalised => True
  | nonnegative S | whole S | atMostSize S | selfBounding _ S _ => S < 2 ^ n
  | monotone A B | submodular A B | supermodular A B | subadditive A B => A < 2 ^ n ∧ B < 2 ^ n
  | triple S a b c => S < 2 ^ n ∧ a < n ∧ b < n ∧ c < n ∧ a ≠ b ∧ a ≠ c ∧ b ≠ c ∧
      S.testBit a = false ∧ S.testBit b = false ∧ S.testBit c = false
  | cover S parts => S < 2 ^ n ∧ Covers n parts S

instance (n) (c : Condition) : Decidable (c.Valid n) := by
  cases c <;> unfold Condition.Valid Covers <;> infer_instance

inductive Class
  | monotone | submodular | supermodular | valuation | polymatroid | lienYan | grossSubstitutes
  | xos | subadditive | selfBounding (a : Rat) | matroidRank

def Class.Has (n : Nat) (f : Nat → Rat) : Class → Prop
  | monotone => Monotone n f
  | submodular => Submodular n f
  | supermodular => Supermodular n f
  | valuation => Valuation n f
  | polymatroid => Polymatroid n f
  | lienYan => LienYan n f
  | grossSubstitutes => GrossSubstitutes n f
  | xos => XOS n f
  | subadditive => Subadditive n f
  | selfBounding a => SelfBounding n f a
  | matroidRank => MatroidRank n f

def Class.isXOS : Class → Bool
  | xos | polymatroid | matroidRank => true
  | _ => false

/-- Whether every member of the class meets the condition, through the inclusions too. -/
def Class.demands (C : Class) : Condition → Bool
  | .normalised => C.isXOS || (C matches valuation)
  | .nonnegative _ => C.isXOS || (match C with
    | valuation | subadditive => true
    | selfBounding a => 0 < a
    | _ => false)
  | .monotone .. => C.isXOS || (C matches valuation | monotone)
  | .submodular .. => (C matches submodular | polymatroid | grossSubstitutes | matroidRank)
  | .supermodular .. => (C matches supermodular)
  | .subadditive .. => C.isXOS || (C matches subadditive)
  | .triple .. => (C matches lienYan | grossSubstitutes | matroidRank)
  | .selfBounding a .. => C.isXOS && 1 ≤ a || (match C with
    | selfBounding b => a = b
    | _ => false)
  | .atMostSize _ | .whole _ => (C matches matroidRank)
  | .cover .. => C.isXOS

variable {n : Nat} {f : Nat → Rat} {C : Class}

theorem SelfBounding.nonneg {a : Rat} (h : SelfBounding n f a) (pos : 0 < a) {S : Nat} (hS : S < 2 ^ n) :
    0 ≤ f S := by
  have : sum n (fun _ => 0) ≤ a * f S := Rat.le_trans (sum_le fun i _ => by clear h; grind) (h S hS)
  exact Rat.le_of_mul_le_mul_left (by simpa [sum_zero] using this) pos

theorem Class.Has.toXOS (h : C.Has n f) (inside : C.isXOS = true) : XOS n f := by
  cases C <;> try contradiction
  · exact Polymatroid.xos h
  · exact h
  · exact h.1.xos

theorem Class.Has.meets (h : C.Has n f) {c : Condition} (asked : C.demands c = true) (valid : c.Valid n) :
    c.Met n f := by
  cases c <;> simp only [demands, Bool.or_eq_true, Bool.and_eq_true] at asked
  case normalised =>
    rcases asked with inside | own
    · exact (h.toXOS inside).valuation.1
    · cases C <;> first | contradiction | exact h.1
  case nonnegative =>
    rcases asked with inside | own
    · exact (h.toXOS inside).valuation.nonneg valid
    · cases C <;> try contradiction
      · exact Valuation.nonneg h valid
      · exact Subadditive.nonneg h valid
      · exact SelfBounding.nonneg h (of_decide_eq_true own) valid
  case monotone =>
    suffices mono : Monotone n f from mono _ valid.1 _ valid.2
    rcases asked with inside | own
    · exact (h.toXOS inside).valuation.2
    · cases C <;> first | contradiction | exact h | exact h.2
  case submodular =>
    suffices sub : Submodular n f from sub _ valid.1 _ valid.2
    cases C <;> first | contradiction | exact h | exact h.1 | exact h.2 | exact h.1.2
  case supermodular => cases C <;> first | contradiction | exact h _ valid.1 _ valid.2
  case subadditive =>
    rcases asked with inside | own
    · exact (h.toXOS inside).subadditive _ valid.1 _ valid.2
    · cases C <;> first | contradiction | exact h _ valid.1 _ valid.2
  case triple =>
    obtain ⟨hS, ha, hb, hc, ab, ac, bc, oa, ob, oc⟩ := valid
    suffices all : LienYan n f from all _ hS _ ha _ hb _ hc ab ac bc oa ob oc
    cases C <;> first | contradiction | exact h | exact h.2 | exact MatroidRank.lienYan h
  case selfBounding a x D =>
    suffices all : SelfBounding n f a from Rat.le_trans (sum_le fun i _ => by clear asked; grind) (all x valid)
    rcases asked with ⟨inside, large⟩ | own
    · exact (h.toXOS inside).selfBounding (of_decide_eq_true large)
    · cases C <;> try contradiction
      cases of_decide_eq_true own
      exact h
  case atMostSize => cases C <;> first | contradiction | exact (h.2 _ valid).2
  case whole S =>
    cases C <;> try contradiction
    obtain ⟨k, eq⟩ := (h.2 S valid).1
    simp [Condition.Met, eq]
  case cover => exact (h.toXOS asked).cover valid.1 valid.2

/-- The checker for "no": one broken condition puts `f` outside each class that demands it. -/
theorem refute (n : Nat) (f : Nat → Rat) (C : Class) (c : Condition)
    (ok : C.demands c = true ∧ c.Valid n ∧ ¬ c.Met n f) : ¬ C.Has n f :=
  fun h => ok.2.2 (h.meets ok.1 ok.2.1)

/-- The sets at which a condition reads the function. -/
def Condition.reads (n : Nat) : Condition → List Nat
  | normalised => [0]
  | nonnegative S | whole S | atMostSize S => [S]
  | monotone A B => [A, A ||| B]
  | subadditive A B => [A, B, A ||| B]
  | submodular A B | supermodular A B => [A, B, A ||| B, A &&& B]
  | triple S a b c => [S ||| 2 ^ a, S ||| 2 ^ b, S ||| 2 ^ c,
      S ||| 2 ^ a ||| 2 ^ b, S ||| 2 ^ a ||| 2 ^ c, S ||| 2 ^ b ||| 2 ^ c]
  | selfBounding _ x D => x :: ((List.range n).filter D.testBit).map (x ^^^ 2 ^ ·)
  | cover S parts => S :: parts.map (·.2)

theorem Condition.Met.congr {c : Condition} {g : Nat → Rat} (met : c.Met n f)
    (same : ∀ S ∈ c.reads n, f S = g S) : c.Met n g := by
  cases c <;> simp only [reads, List.forall_mem_cons, List.forall_mem_map] at same
  case selfBounding a x D =>
    show _ ≤ a * g x
    refine Rat.le_trans (sum_le fun i hi => ?_) (Rat.le_trans met (by simp [same.1]))
    split
    · simp [same.1, same.2 i (by simp [hi, ‹D.testBit i = true›])]
    · exact Rat.le_refl
  case cover S parts =>
    have : combination f parts = combination g parts := by
      replace same := same.2
      clear met
      induction parts with
      | nil => rfl
      | cons part rest ih => rw [List.forall_mem_cons] at same; simp only [combination, same.1, ih same.2]
    simpa only [Met, this, same.1] using met
  all_goals simpa only [Met, same] using met

/-- A few values suffice: whatever `f` is elsewhere, it is outside the class. -/
theorem refute_values (n : Nat) (values : List (Nat × Rat)) (C : Class) (c : Condition)
    (ok : (∀ S ∈ c.reads n, (S, (values.lookup S).getD 0) ∈ values) ∧
      C.demands c = true ∧ c.Valid n ∧ ¬ c.Met n fun S => (values.lookup S).getD 0)
    (f : Nat → Rat) (given : Takes f values) : ¬ C.Has n f :=
  fun h => ok.2.2.2 ((h.meets ok.2.1 ok.2.2.1).congr fun S mem => given _ (ok.1 S mem))

end Certify
