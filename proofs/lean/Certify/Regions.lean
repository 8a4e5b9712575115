import Certify.Closure
import Certify.Farkas
/-!
# From one ground set to all

Some sets cut the items into the regions of their Venn diagram. Merging each region into one item keeps
a function in its class, so a statement about those sets need only be proved with one item a region.
-/
namespace Certify
variable {m n : Nat} {f : Nat → Rat} {ρ : Nat → Nat}

/-- The items that `ρ` sends into the set `X`. -/
def preimage (ρ : Nat → Nat) (X : Nat) : Nat → Nat
  | 0 => 0
  | i + 1 => if X.testBit (ρ i) then preimage ρ X i ||| 2 ^ i else preimage ρ X i

theorem testBit_preimage (X i : Nat) : (preimage ρ X n).testBit i = (decide (i < n) && X.testBit (ρ i)) := by
  induction n with
  | zero => simp [preimage]
  | succ n ih => unfold preimage; split <;> simp only [Nat.testBit_or, Nat.testBit_two_pow, ih] <;> grind

theorem keeps_preimage : Keeps m n (preimage ρ · n) := by
  refine ⟨fun A _ => Nat.lt_pow_two_of_testBit _ fun i hi => ?_, fun A B => ?_, fun A B => ?_⟩
  · simp [testBit_preimage, Nat.not_lt_of_le hi]
  all_goals
    apply Nat.eq_of_testBit_eq; intro i
    simp only [testBit_preimage, Nat.testBit_or, Nat.testBit_and]; grind

theorem Valuation.merge (h : Valuation n f) : Valuation m fun X => f (preimage ρ X n) :=
  ⟨by simpa [show preimage ρ 0 n = 0 from Nat.eq_of_testBit_eq (by simp [testBit_preimage])] using h.1,
    h.2.comp keeps_preimage⟩

theorem XOS.merge (h : XOS n f) (onto : ∀ i, ρ i < m) : XOS m fun X => f (preimage ρ X n) :=
  xos_of_supports fun S hS => by
    obtain ⟨w, pos, tight, below⟩ := h.support ((keeps_preimage (ρ := ρ)).lt S hS)
    have merged : ∀ X k, weight m (fun r => sum k fun i => if ρ i = r then w i else 0) X =
        sum k fun i => if X.testBit (ρ i) then w i else 0 := by
      clear pos tight below
      intro X k
      induction k with
      | zero => simp [weight, sum, sum_zero]
      | succ k ih =>
        simp only [sum, ← ih]
        rw [← weight_single (w := fun _ => if X.testBit (ρ k) then w k else 0) (onto k)]
        simp only [weight, ← sum_add, Nat.testBit_two_pow]
        exact sum_congr fun r _ => by clear ih onto; grind
    have same : ∀ X, weight m (fun r => sum n fun i => if ρ i = r then w i else 0) X =
        weight n w (preimage ρ X n) := fun X =>
      (merged X n).trans (sum_congr fun i hi => by simp [testBit_preimage, hi])
    refine ⟨_, fun r _ => ?_, (same S).trans tight, fun T hT => same T ▸ below _ (keeps_preimage.lt T hT)⟩
    refine Rat.le_trans (b := sum n fun _ => 0) (by simp [sum_zero]) (sum_le fun i hi => ?_)
    split
    · exact pos i hi
    · exact Rat.le_refl

/-- The other classes are not closed under merging items. -/
def Class.mergeable (C : Class) : Bool :=
  C matches monotone | submodular | supermodular | valuation | polymatroid | xos | subadditive

theorem Class.all.merge {classes : List Class} (h : Class.all n f classes) (onto : ∀ i, ρ i < m)
    (ok : classes.all Class.mergeable = true) : Class.all m (fun X => f (preimage ρ X n)) classes := by
  induction classes with
  | nil => trivial
  | cons C rest ih =>
    rw [List.all_cons, Bool.and_eq_true] at ok
    refine ⟨?_, ih h.2 ok.2⟩
    replace h := h.1
    replace ok := ok.1
    cases C <;> try contradiction
    · exact Monotone.comp h keeps_preimage
    · exact Submodular.comp h keeps_preimage
    · exact Supermodular.comp h keeps_preimage
    · exact Valuation.merge h
    · exact ⟨h.1.merge, h.2.comp keeps_preimage⟩
    · exact XOS.merge h onto
    · exact Subadditive.comp h keeps_preimage

/-- The region of an item: bit `j` says whether it lies in set number `j`. -/
def region (sets : List Nat) (i : Nat) : Nat :=
  sets.foldr (fun A r => 2 * r + (A.testBit i).toNat) 0

theorem region_lt (sets : List Nat) (i : Nat) : region sets i < 2 ^ sets.length := by
  induction sets with
  | nil => simp [region]
  | cons A rest ih =>
    have := Bool.toNat_le (A.testBit i)
    simp only [region, List.foldr, List.length] at ih ⊢; omega

theorem testBit_region (sets : List Nat) (i j : Nat) : (region sets i).testBit j = (sets.getD j 0).testBit i := by
  induction sets generalizing j with
  | nil => simp [region]
  | cons A rest ih =>
    show (2 * region rest i + (A.testBit i).toNat).testBit j = _
    cases j with
    | zero => cases h : A.testBit i <;> simp [h]
    | succ j =>
      have := Bool.toNat_le (A.testBit i)
      rw [Nat.testBit_succ, show (2 * region rest i + (A.testBit i).toNat) / 2 = region rest i by omega, ih]
      rfl

/-- A set, written with set variables. -/
inductive Shape
  | var (j : Nat) | everything | nothing | union (a b : Shape) | inter (a b : Shape) | minus (a b : Shape)

def Shape.set (n : Nat) (sets : List Nat) : Shape → Nat
  | var j => sets.getD j 0
  | everything => 2 ^ n - 1
  | nothing => 0
  | union a b => a.set n sets ||| b.set n sets
  | inter a b => a.set n sets &&& b.set n sets
  | minus a b => diff (a.set n sets) (b.set n sets)

def Shape.holds (r : Nat) : Shape → Bool
  | var j => r.testBit j
  | everything => true
  | nothing => false
  | union a b => a.holds r || b.holds r
  | inter a b => a.holds r && b.holds r
  | minus a b => a.holds r && !b.holds r

/-- If `X` is the set of the regions inside a shape, its preimage is the shape. -/
theorem Shape.preimage_eq (s : Shape) (k X : Nat) (ok : ∀ r < 2 ^ k, X.testBit r = s.holds r) {sets : List Nat}
    (count : sets.length = k) (inside : ∀ A ∈ sets, A < 2 ^ n) : preimage (region sets) X n = s.set n sets := by
  apply Nat.eq_of_testBit_eq; intro i
  rw [testBit_preimage, ok _ (count ▸ region_lt sets i)]
  clear ok
  induction s with
  | var j =>
    simp only [holds, set, testBit_region]
    by_cases hi : i < n
    · simp [hi]
    · have : sets.getD j 0 < 2 ^ n := by
        by_cases hj : j < sets.length
        · simpa [hj] using inside _ (List.getElem_mem hj)
        · simpa [hj] using Nat.two_pow_pos n
      rw [Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le this (Nat.pow_le_pow_right (by decide) (by omega))),
        Bool.and_false]
  | everything | nothing => simp [holds, set]
  | union a b iha ihb | inter a b iha ihb | minus a b iha ihb =>
    simp only [holds, set, diff, Nat.testBit_or, Nat.testBit_and, Nat.testBit_xor, ← iha, ← ihb]
    cases decide (i < n) <;> cases a.holds _ <;> cases b.holds _ <;> rfl

end Certify
