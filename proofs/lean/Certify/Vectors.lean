import Certify.Local
import Certify.Inclusions
/-! # The rank of vectors, over any field, is a matroid rank -/
namespace Certify
variable {K : Type} [Lean.Grind.CommRing K] {v : Nat → Nat → K} {x y : Nat → K} {S T i j : Nat}

/-- `x` is a linear combination of the vectors `v i` of the items of `S`. -/
inductive Spans (v : Nat → Nat → K) (S : Nat) : (Nat → K) → Prop
  | zero : Spans v S fun _ => 0
  | add {x : Nat → K} (c : K) (i : Nat) : S.testBit i → Spans v S x → Spans v S fun p => x p + c * v i p

open Classical in
/-- What elimination counts: the first `k` items of `S` whose vectors are not spanned by those before them. -/
noncomputable def vectorRank (v : Nat → Nat → K) (k S : Nat) : Rat :=
  sum k fun i => if S.testBit i ∧ ¬ Spans v (S % 2 ^ i) (v i) then 1 else 0

theorem Spans.congr (h : Spans v S x) (same : ∀ p, x p = y p) : Spans v S y := funext same ▸ h

theorem Spans.insert (h : Spans v S x) (T : Nat) : Spans v (S ||| T) x := by
  induction h with
  | zero => exact .zero
  | add c i has _ ih => exact .add c i (by simp [has]) ih

theorem Spans.combine (hx : Spans v S x) (hy : Spans v S y) (a : K) : Spans v S fun p => x p + a * y p := by
  induction hy with
  | zero => exact hx.congr fun p => by grind
  | add c i has _ ih => exact (ih.add (a * c) i has).congr fun p => by grind

theorem Spans.split (h : Spans v (S ||| 2 ^ i) x) : ∃ y c, Spans v S y ∧ ∀ p, x p = y p + c * v i p := by
  induction h with
  | zero => exact ⟨_, 0, .zero, fun p => by grind⟩
  | add a j has _ ih =>
    obtain ⟨y, c, hy, e⟩ := ih
    rcases (by simpa [Nat.testBit_two_pow] using has : S.testBit j ∨ i = j) with old | rfl
    · exact ⟨_, c, hy.add a j old, fun p => by have := e p; grind⟩
    · exact ⟨y, c + a, hy, fun p => by have := e p; grind⟩

theorem Spans.drop (h : Spans v (S ||| 2 ^ i) x) (old : Spans v S (v i)) : Spans v S x :=
  have ⟨_, c, hy, e⟩ := h.split
  (hy.combine old c).congr fun p => (e p).symm

def HasInverses (K : Type) [Lean.Grind.CommRing K] : Prop := ∀ c : K, c ≠ 0 → ∃ d, c * d = 1

/-- Steinitz's exchange. -/
theorem Spans.exchange (field : HasInverses K) (h : Spans v (S ||| 2 ^ i) (v j)) (new : ¬ Spans v S (v j)) :
    Spans v (S ||| 2 ^ j) (v i) := by
  obtain ⟨y, c, hy, e⟩ := h.split
  obtain ⟨d, inverse⟩ := field c fun zero => new (hy.congr fun p => by have := e p; grind)
  exact ((Spans.zero.combine (hy.insert _) (-d)).add d j (by simp)).congr fun p => by have := e p; clear e; grind

open Classical in
/-- So the order of the items does not matter. -/
theorem vectorRank_insert (field : HasInverses K) (new : S.testBit i = false) (k : Nat) :
    vectorRank v k (S ||| 2 ^ i) = vectorRank v k S + if i < k ∧ ¬ Spans v (S % 2 ^ k) (v i) then 1 else 0 := by
  induction k with
  | zero => simp [vectorRank, sum, Rat.add_zero]
  | succ k ih =>
    have before : (S ||| 2 ^ i) % 2 ^ k = if i < k then S % 2 ^ k ||| 2 ^ i else S % 2 ^ k := by
      clear ih; split <;> itemwise
    simp only [vectorRank, sum] at ih ⊢
    rw [ih, before, prefix_succ, Nat.testBit_or, Nat.testBit_two_pow]
    clear ih before
    generalize S % 2 ^ k = P, sum k _ = r
    have := fun h : Spans v P (v i) => h.insert (2 ^ k)
    have := fun h : Spans v P (v k) => h.insert (2 ^ i)
    have := @Spans.drop K _ v (v k) P i
    have := @Spans.drop K _ v (v i) P k
    have := @Spans.exchange K _ v P i k field
    have := @Spans.exchange K _ v P k i field
    rcases Nat.lt_trichotomy i k with lt | eq | gt <;> cases has : S.testBit k <;> grind

theorem vectorRank_matroidRank (field : HasInverses K) (v : Nat → Nat → K) (n : Nat) :
    MatroidRank n (vectorRank v n) := by
  have zero : vectorRank v n 0 = 0 := by simp [vectorRank, sum_zero]
  refine matroidRank_of_singles ⟨⟨zero, monotone_of_local fun S _ i _ new => ?_⟩,
    submodular_of_local fun S hS i hi j hj oi oj => ?_⟩ ?_ fun i _ => ?_
  · rw [vectorRank_insert field new]; grind
  · have := fun h : Spans v S (v j) => h.insert (2 ^ i)
    rw [vectorRank_insert field (i := j) (by simp [oj, Nat.ne_of_gt hj]), vectorRank_insert field oj,
      Nat.mod_eq_of_lt hS, Nat.mod_eq_of_lt (insert_lt hS hi)]
    grind
  · refine set_induction ⟨0, zero⟩ fun S _ i _ new ⟨k, e⟩ => ?_
    rw [vectorRank_insert field new, e]
    split
    · exact ⟨k + 1, (Rat.intCast_add k 1).symm⟩
    · exact ⟨k, Rat.add_zero _⟩
  · rw [← Nat.zero_or (2 ^ i), vectorRank_insert field (Nat.zero_testBit i), zero]; grind

/-- The integers modulo a prime are a field. -/
theorem prime_hasInverses {p : Nat} [NeZero p] (prime : ∀ d, d ∣ p → d = 1 ∨ d = p) : HasInverses (Fin p) := by
  intro c some
  induction e : c.val using Nat.strongRecOn generalizing c with | _ k ih => ?_
  subst e
  have pos : 0 < c.val := Nat.pos_of_ne_zero fun zero => some (Fin.ext zero)
  by_cases divides : c.val ∣ p
  · have one : c.val = 1 := (prime _ divides).resolve_right (Nat.ne_of_lt c.2)
    exact ⟨1, (Lean.Grind.Semiring.mul_one c).trans (Fin.ext (one.trans (Nat.mod_eq_of_lt (one ▸ c.2)).symm))⟩
  -- Euclid's step: the remainder of `p` by `c` is smaller, and is a multiple of `c` modulo `p`.
  have small := Nat.mod_lt p pos
  let r : Fin p := ⟨p % c.val, Nat.lt_trans small c.2⟩
  obtain ⟨d, inverse⟩ := ih _ small r (fun zero => divides (Nat.dvd_of_mod_eq_zero (congrArg Fin.val zero))) rfl
  have whole : c * Fin.ofNat p (p / c.val) + r = 0 := Fin.ext (by simp [Fin.val_add, Fin.val_mul, r, Nat.div_add_mod])
  exact ⟨-Fin.ofNat p (p / c.val) * d, by clear ih prime; generalize Fin.ofNat p (p / c.val) = q at *; grind only⟩

end Certify
